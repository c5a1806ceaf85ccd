// Writes the manual page and the shell completions into the working folder, during the build.
#include <exception>

#include "cli/manual/manual.h"
#include "cli/terminal.h"
#include "formats/output_file.h"

namespace texkiln {
namespace {

void write_file(const char* name, const std::string& text) {
  OutputFile file(name);
  file.write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  file.commit();
}

}  // namespace
}  // namespace texkiln

int main() {
  using namespace texkiln;
  try {
    write_file("texkiln.1", man_page());
    write_file("texkiln.bash", bash_completions());
    write_file("texkiln.zsh", zsh_completions());
    write_file("texkiln.fish", fish_completions());
  } catch (const std::exception& error) {
    print_message(error.what());
    return 1;
  }
  return 0;
}
