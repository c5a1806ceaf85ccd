// Standard output carries data, and standard error everything else.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace texkiln {

/// Throws a resource error if it cannot be written.
void print_data(std::string_view text);

/// The same for text that a person reads, in which control characters are spelt out.
void print_text(std::string_view text);

/// These spell out control characters too, add the line ends, and never fail.
void print_message(std::string_view text) noexcept;
void print_messages(std::span<const std::string> texts) noexcept;

/// `label`, indented, then `text` wrapped in a column that starts at `column`.
std::string hanging(std::string_view label, std::string_view text, std::size_t column);

}  // namespace texkiln
