#include "base/span.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/path_in.h"

namespace texkiln {
namespace {

// How much of a long line is shown before and after the start of the span, in bytes.
constexpr std::size_t kShownBefore = 60;
constexpr std::size_t kShownAfter = 60;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

std::size_t count_characters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), continues_character);
}

std::size_t line_start(std::string_view text, std::size_t offset) {
  return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;  // npos + 1 is 0
}

SourcePlace start_of(Span span) {
  const std::string_view all = span.file->text;
  const std::size_t start = line_start(all, span.begin);
  return {span.file->name, span.line(),
          1 + static_cast<int>(count_characters(all.substr(start, span.begin - start)))};
}

}  // namespace

std::string_view Span::text() const {
  return file != nullptr ? std::string_view(file->text).substr(begin, end - begin) : "";
}

int Span::line() const {
  return 1 + static_cast<int>(std::count(file->text.begin(), file->text.begin() + begin, '\n'));
}

std::string Span::place() const {
  const SourcePlace start = start_of(*this);
  return fmt::format("{}:{}:{}", start.file, start.line, start.column);
}

std::string diagnostic(Span span, std::string_view severity, std::string_view message,
                       std::string_view hint) {
  if (span.file == nullptr) {
    return fmt::format("{}: {}{}{}", severity, message, hint.empty() ? "" : "; ", hint);
  }
  const std::string_view all = span.file->text;
  const std::size_t start = line_start(all, span.begin);
  const std::size_t stop = std::min(all.find('\n', span.begin), all.size());

  std::size_t first = start;
  std::size_t last = stop;
  if (stop - start > kShownBefore + kShownAfter) {
    first = span.begin - std::min<std::size_t>(span.begin - start, kShownBefore);
    last = std::min(stop, span.begin + kShownAfter);
    while (first < span.begin && continues_character(all[first])) ++first;
    while (last > span.begin && last < stop && continues_character(all[last])) --last;
  }
  const std::string_view lead = first > start ? "..." : "";
  std::string shown =
      fmt::format("{}{}{}", lead, all.substr(first, last - first), last < stop ? "..." : "");
  // Tabs would move the caret, and other control characters could drive the terminal.
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');

  const std::size_t indent = lead.size() + count_characters(all.substr(first, span.begin - first));
  const std::size_t width =
      count_characters(all.substr(span.begin, std::min<std::size_t>(span.end, last) - span.begin));
  return fmt::format("{}: {}: {}\n{:>5} | {}\n      | {}^{}{}{}", span.place(), severity, message,
                     span.line(), shown, std::string(indent, ' '),
                     std::string(width > 1 ? width - 1 : 0, '~'), hint.empty() ? "" : " ", hint);
}

Error error_at(Span span, std::string_view message, std::string_view hint) {
  std::vector<Diagnostic> placed;
  if (span.file != nullptr)
    placed.push_back({std::string(message), std::string(hint), start_of(span)});
  return {ErrorKind::bad_input, diagnostic(span, "error", message, hint), std::move(placed)};
}

Error in_call_at(Span call, const Error& error) {
  std::vector<Diagnostic> placed = error.diagnostics();
  if (!placed.empty() && call.file != nullptr) placed.back().calls.push_back(start_of(call));
  return {error.kind(),
          fmt::format("{}\n{}", error.what(), diagnostic(call, "note", "in this call")),
          std::move(placed)};
}

Error of_kind(ErrorKind kind, const Error& error) {
  return {kind, error.what(), error.diagnostics()};
}

std::filesystem::path resolve_path(std::string text, const SourceFile* named_in) {
  std::replace(text.begin(), text.end(), '\\', '/');
  // On Windows "//server/share" would be put on the folder's drive.
  if (named_in == nullptr || text.starts_with("//")) return text;
  return path_in(named_in->folder, text);
}

}  // namespace texkiln
