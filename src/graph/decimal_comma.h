// Finds numbers that were typed with a decimal comma, as in "0,5".
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "graph/syntax.h"

namespace texkiln {

inline constexpr std::string_view kDecimalHint = "type a decimal point, not a comma: 0.5";

/// Whether the span starts like the 5 of "0,5". Nothing in a run such as "1,2,3" does.
bool follows_decimal_comma(Span span);

/// Whether the number is like the 05 of "0,05", which nobody means as a number of its own.
bool is_decimal_fraction(Span number);

/// The first comma between these arguments or items that could be a decimal one, with the digit on
/// each side.
std::optional<Span> find_decimal_comma(std::span<const Named> items);

/// Whether any comma between these has a space or a line end after it.
bool has_spaced_comma(std::span<const Named> items);

}  // namespace texkiln
