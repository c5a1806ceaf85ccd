#include "platform/terminal.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/make_error.h"

namespace texkiln {

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

std::size_t read_standard_input(std::span<char> buffer) {
  const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
  if (count < 0) {
    throw bad_input("cannot read standard input: {}", std::generic_category().message(errno));
  }
  return count;
}

std::filesystem::path standard_input_path() { return "/dev/stdin"; }

}  // namespace texkiln
