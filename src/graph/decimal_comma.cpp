#include "graph/decimal_comma.h"

#include <fmt/core.h>

namespace texkiln {

bool follows_decimal_comma(Span span) {
  const std::string_view text = span.file->text;
  const auto is_digit = [&](std::size_t at) { return text[at] >= '0' && text[at] <= '9'; };
  if (span.begin < 2 || span.begin >= text.size() || !is_digit(span.begin) ||
      text[span.begin - 1] != ',' || !is_digit(span.begin - 2)) {
    return false;
  }
  const std::size_t before = text.find_last_not_of("0123456789", span.begin - 2);
  const std::size_t after = text.find_first_not_of("0123456789", span.begin);
  const auto is_point = [&](std::size_t at, std::size_t further) {
    return at < text.size() && text[at] == '.' && !(further < text.size() && text[further] == '.');
  };
  return !is_point(before, before - 1) && !is_point(after, after + 1);
}

void refuse_doubtful_comma(std::span<const Named> items) {
  bool spaced = false;
  Span doubtful;
  for (const Named& item : items) {
    const Span start = item.name.empty() ? item.value->span : item.name_span;
    spaced |= std::string_view(start.file->text).substr(0, start.begin).ends_with(", ");
    if (follows_decimal_comma(start)) doubtful = start;
  }
  if (!spaced || doubtful.file == nullptr) return;
  throw error_at({doubtful.file, doubtful.begin - 2, doubtful.begin + 1},
                 "this could be one number or two",
                 fmt::format("{}; or put a space after the comma", kDecimalHint));
}

}  // namespace texkiln
