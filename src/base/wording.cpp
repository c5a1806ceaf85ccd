#include "base/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace texkiln {
namespace {

/// The bytes in the first character, or 0 if it is a control, is not UTF-8, or is barred from XML.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = std::countl_one(lead);
  if (length == 0) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  if (length < 2 || length > 4 || length > text.size()) return 0;
  unsigned code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  constexpr std::array<unsigned, 3> kLeast = {0xA0, 0x800, 0x10000};
  const bool barred = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
  return code >= kLeast[length - 2] && code <= 0x10FFFF && !barred ? length : 0;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    shown += text.substr(0, length);
    if (length == 0) shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::string printable_lines(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\n\t"), text.size());
    shown.append(printable(text.substr(0, end))).append(text.substr(end, 1));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return shown;
}

std::string xml_text(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  constexpr std::array kEntities = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
  std::string escaped;
  for (const char c : printable(text)) {
    const std::size_t special = kSpecial.find(c);
    escaped += special == std::string_view::npos ? std::string(1, c) : kEntities[special];
  }
  return escaped;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string percent(std::int64_t part, std::int64_t whole) {
  const double share = 100 * static_cast<double>(part) / static_cast<double>(whole);
  return fmt::format("{:.3g}%", part < whole ? std::min(share, 99.9) : share);
}

std::string sample_text(double sample) {
  const bool is_float = sample != std::floor(sample) || std::abs(sample) > 0x1p32;
  if (is_float && std::abs(sample) <= std::numeric_limits<float>::max() &&
      static_cast<float>(sample) == sample) {
    return fmt::format("{}", static_cast<float>(sample));
  }
  return fmt::format("{}", sample);
}

}  // namespace texkiln
