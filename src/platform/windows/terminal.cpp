#include "platform/terminal.h"

#include "base/make_error.h"
#include "platform/windows/win32.h"

namespace texkiln {

// A console that does not know the escape codes would show them.
bool standard_error_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0 &&
         (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::size_t read_standard_input(std::span<char> buffer) {
  HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  DWORD count = 0;
  if (ReadFile(input, buffer.data(), static_cast<DWORD>(buffer.size()), &count, nullptr) == 0) {
    const DWORD code = GetLastError();
    if (code == ERROR_BROKEN_PIPE || code == ERROR_HANDLE_EOF) return 0;
    throw bad_input("cannot read standard input: {}", win32::failure(code).message());
  }
  // At a console, a line that starts with Ctrl-Z ends the input.
  DWORD mode = 0;
  return count > 0 && buffer[0] == '\x1A' && GetConsoleMode(input, &mode) != 0 ? 0 : count;
}

std::filesystem::path standard_input_path() { return win32::kStandardInput; }

}  // namespace texkiln
