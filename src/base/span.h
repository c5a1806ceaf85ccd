// Preset text, places in it, and messages that point at them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "texkiln/error.h"

namespace texkiln {

struct SourceFile {
  std::string name;              ///< As shown in messages.
  std::string text;              ///< With "\n" line ends and no byte-order mark.
  std::filesystem::path folder;  ///< What relative paths in the text start from.
  bool built_in = false;
  bool is_library = false;  ///< Of those that are built in.
};

/// Bytes [begin, end) of a file. The file outlives its spans; a span of no file has no place.
struct Span {
  const SourceFile* file = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] int line() const;
  /// "file:line:column", where a column counts characters from 1.
  [[nodiscard]] std::string place() const;
};

/// From the start of `first` to the end of `last`.
inline Span join(Span first, Span last) { return {first.file, first.begin, last.end}; }

/// "file:line:column: SEVERITY: MESSAGE", then the line with the span underlined and `hint` beside.
std::string diagnostic(Span span, std::string_view severity, std::string_view message,
                       std::string_view hint = {});

[[nodiscard]] Error error_at(Span span, std::string_view message, std::string_view hint = {});
/// The same error, with a note that it arose in this call.
[[nodiscard]] Error in_call_at(Span call, const Error& error);
/// The same error with another exit status.
[[nodiscard]] Error of_kind(ErrorKind kind, const Error& error);

/// Where a path that a preset names leads. Backslashes count as slashes, so that a preset written
/// on Windows finds its files.
std::filesystem::path resolve_path(std::string text, const SourceFile* named_in);

}  // namespace texkiln
