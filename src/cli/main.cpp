// Sets up the process, runs one command, and turns its failure into an exit status.
#include <new>
#include <string>
#include <vector>

#include "base/make_error.h"
#include "base/suggest.h"
#include "cli/help.h"
#include "cli/print.h"
#include "cli/shared_flags.h"
#include "platform/process.h"
#include "texkiln/texkiln.h"
#include "verify/report_json.h"

namespace texkiln {
namespace {

const Command& find_command(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw bad_input("there is no command `{}`; {}", name, suggest_or_list(name, names));
}

int run_command(const Command& command, const CommandLine& line) {
  try {
    return command.run(line);
  } catch (const Error& error) {
    if (line.has("--json") && !error.diagnostics().empty())
      print_data(json_text({{"errors", errors_of(error)}}));
    throw;
  }
}

int run(std::vector<std::string> words) {
  if (words.empty()) {
    print_message(program_help());
    return static_cast<int>(ErrorKind::bad_input);
  }
  if (words[0] == "--version") {
    print_data(fmt::format("texkiln {} (language version {})\n", version(), kLanguageVersion));
    return 0;
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print_data(words.size() > 1 ? command_help(find_command(words[1])) : program_help());
    return 0;
  }
  const Command& command = find_command(words[0]);
  words.erase(words.begin());
  const CommandLine line = parse_command_line(command, words);
  if (!line.has("--help")) return run_command(command, line);
  const bool of_preset = command.takes_source && has_source(line);
  print_text(command_help(command) + (of_preset ? "\n" + preset_help(*read_source(line)) : ""));
  return 0;
}

}  // namespace
}  // namespace texkiln

int main(int argc, char** argv) {
  using namespace texkiln;
  set_up_process();
  int status = static_cast<int>(ErrorKind::resource);
  try {
    status = run(program_arguments(argc, argv));
  } catch (const Error& error) {
    print_message(error.what());
    status = static_cast<int>(error.kind());
  } catch (const std::bad_alloc&) {
    print_message("error: out of memory");
  } catch (const std::exception& error) {
    print_message("error: the system refused a request:");
    print_message(error.what());
  }
  expect_exit();
  return status;
}
