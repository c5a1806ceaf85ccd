// Writes the manual page and the shell completions into the working folder, during the build.
#include <exception>

#include "cli/manual/manual.h"
#include "cli/print.h"
#include "platform/output_file.h"

int main() {
  using namespace texkiln;
  try {
    write_text_file("texkiln.1", man_page());
    write_text_file("texkiln.bash", bash_completions());
    write_text_file("texkiln.zsh", zsh_completions());
    write_text_file("texkiln.fish", fish_completions());
  } catch (const std::exception& error) {
    print_message(error.what());
    return 1;
  }
  return 0;
}
