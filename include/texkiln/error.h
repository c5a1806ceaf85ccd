// The one exception type that texkiln throws, besides std::bad_alloc.
#pragma once

#include <stdexcept>
#include <string>

namespace texkiln {

/// The values are the exit statuses of the command line.
enum class ErrorKind {
  check_failed = 1,  ///< A comparison or assertion failed, or a strict bake warned.
  bad_input = 2,     ///< The arguments, the preset or an input file are at fault.
  resource = 3,      ///< An output could not be written, or memory ran out.
};

/// `what()` is ready to show: "error: ...", or "file:line:column: error: ..." and the source line.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& text) : std::runtime_error(text), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace texkiln
