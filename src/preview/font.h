// Small lettering for labels in pictures, from stb_easy_font.
#pragma once

#include <string_view>
#include <vector>

#include "texkiln/image.h"

namespace texkiln {

/// The rectangles that spell one line, whose capitals are 7 pixels tall and whose top left corner
/// is at 0,0. A character that is not printable ASCII is drawn as "?".
std::vector<Rect> letter_strokes(std::string_view text);

}  // namespace texkiln
