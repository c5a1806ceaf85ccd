#include "cli/print.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/make_error.h"
#include "base/number.h"
#include "base/wording.h"

namespace texkiln {

void print_data(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw resource_error("cannot write standard output: {}",
                         std::generic_category().message(errno));
  }
}

void print_text(std::string_view text) { print_data(printable_lines(text)); }

void print_message(std::string_view text) noexcept {
  const std::string line = printable_lines(text) + '\n';
  std::fwrite(line.data(), 1, line.size(), stderr);
  std::fflush(stderr);  // Windows buffers it unless it is a console.
}

void print_messages(std::span<const std::string> texts) noexcept {
  for (const std::string& text : texts) print_message(text);
}

std::string hanging(std::string_view label, std::string_view text, std::size_t column) {
  constexpr std::size_t kWidth = 100;
  std::string done;
  std::string line = label.empty() ? "" : fmt::format("  {} ", label);
  for (const std::string_view word : split(text, " ")) {
    if (word.empty()) continue;
    const bool label_overruns = done.empty() && word.data() == text.data() && line.size() >= column;
    if (!line.empty() && (label_overruns || line.size() + word.size() > kWidth)) {
      line.back() = '\n';
      done += line;
      line.clear();
    }
    line += fmt::format("{:{}}{} ", "", column > line.size() ? column - line.size() : 0, word);
  }
  if (!line.empty()) line.back() = '\n';
  return done + line;
}

}  // namespace texkiln
