// Lettering, and pictures laid out in rows under their labels.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "preview/picture.h"

namespace texkiln::preview {

inline constexpr int kTextHeight = 20;

int text_width(std::string_view text);
/// (x, y) is the top left corner.
void write_text(Image& picture, int x, int y, std::string_view text, Vec3 color);
/// `text`, with its middle left out if it is wider than `width` pixels.
std::string shortened(const std::string& text, int width);

struct Panel {
  std::string label;
  Image picture;
};

/// A lone panel with no label is given back as it is. 0 columns has a number chosen.
Image lay_out(std::vector<Panel> panels, int columns = 0);

}  // namespace texkiln::preview
