// Strict, locale-free reading of numbers. The whole text must be the number, apart from blanks.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace texkiln {

/// A finite decimal number such as 5, +5, -.5 or 1e-3.
std::optional<double> parse_real(std::string_view text);

/// A decimal whole number. Leading zeros do not make it octal.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<std::uint64_t> parse_unsigned(std::string_view text);

std::string_view trim(std::string_view text);

/// The pieces between separators; empty text gives one empty piece.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);

}  // namespace texkiln
