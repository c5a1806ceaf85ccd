#include "graph/decimal_comma.h"

#include <algorithm>

namespace texkiln {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// The text round a span. Places before or past the file hold '\0'.
struct Text {
  std::string_view all;

  char operator[](std::size_t at) const { return at < all.size() ? all[at] : '\0'; }
  [[nodiscard]] bool is_digit(std::size_t at) const {
    return kDigits.find((*this)[at]) != std::string_view::npos;
  }
  [[nodiscard]] bool is_comma_in_digits(std::size_t at) const {
    return (*this)[at] == ',' && is_digit(at - 1) && is_digit(at + 1);
  }
  [[nodiscard]] bool is_decimal_point(std::size_t at) const {
    return (*this)[at] == '.' && (*this)[at - 1] != '.' && (*this)[at + 1] != '.';
  }
  [[nodiscard]] bool is_letter(std::size_t at) const {
    const char c = (*this)[at];
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  }
};

Span start_of(const Named& item) { return item.name.empty() ? item.value->span : item.name_span; }

}  // namespace

bool follows_decimal_comma(Span span) {
  const Text text{span.file->text};
  const std::size_t comma = std::size_t{span.begin} - 1;
  if (!text.is_comma_in_digits(comma)) return false;
  const std::size_t before = text.all.find_last_not_of(kDigits, comma - 1);
  const std::size_t after = text.all.find_first_not_of(kDigits, comma + 1);
  return !text.is_letter(before) && !text.is_decimal_point(before) &&
         !text.is_decimal_point(after) && !text.is_comma_in_digits(before) &&
         !text.is_comma_in_digits(after);
}

bool is_decimal_fraction(Span number) {
  const Text text{number.file->text};
  return text.is_comma_in_digits(std::size_t{number.begin} - 1) && text[number.begin] == '0' &&
         text.is_digit(number.begin + 1);
}

std::optional<Span> find_decimal_comma(std::span<const Named> items) {
  for (const Named& item : items) {
    const Span start = start_of(item);
    if (follows_decimal_comma(start)) return Span{start.file, start.begin - 2, start.begin + 1};
  }
  return std::nullopt;
}

bool has_spaced_comma(std::span<const Named> items) {
  return !items.empty() && std::any_of(items.begin() + 1, items.end(), [](const Named& item) {
    const Span start = start_of(item);
    return std::string_view(" \t\n").find(start.file->text[start.begin - 1]) !=
           std::string_view::npos;
  });
}

}  // namespace texkiln
