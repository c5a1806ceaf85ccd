// Finds numbers that were typed with a decimal comma, as in "0,5".
#pragma once

#include <span>
#include <string_view>

#include "graph/syntax.h"

namespace texkiln {

inline constexpr std::string_view kDecimalHint = "type a decimal point, not a comma: 0.5";

/// Whether the span directly follows a whole number and a comma, as the 5 of "0,5" does.
bool follows_decimal_comma(Span span);

/// For arguments or items that would make sense with one fewer, too. "clamp(x, 0,5)" could have
/// three or two. Someone who puts a space after other commas most likely meant a half, so such a
/// mixture is refused rather than guessed at.
void refuse_doubtful_comma(std::span<const Named> items);

}  // namespace texkiln
