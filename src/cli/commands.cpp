#include "cli/command.h"

namespace texkiln {

// Each is defined in the file of its name.
Command bake_command();
Command check_command();
Command compare_command();
Command explain_command();
Command inspect_command();
Command nodes_command();
Command presets_command();
Command preview_command();
Command sample_command();

const std::vector<Command>& commands() {
  static const std::vector<Command> all = {
      bake_command(),    sample_command(),  preview_command(), check_command(),   compare_command(),
      inspect_command(), explain_command(), nodes_command(),   presets_command(),
  };
  return all;
}

}  // namespace texkiln
