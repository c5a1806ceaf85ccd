// Numbers as text, whatever the locale, for CSV and OBJ.
#pragma once

#include <charconv>
#include <cstddef>

namespace texkiln {

/// The length of -1.23456789e-38 and of -0.000123456789.
inline constexpr std::size_t kFloatChars = 15;

/// Prints 9 significant digits, which give any float back, and never -0. Returns the end.
inline char* print_float(char* to, float value) {
  return std::to_chars(to, to + kFloatChars, value + 0.0F, std::chars_format::general, 9).ptr;
}

}  // namespace texkiln
