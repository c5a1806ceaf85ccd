// The manual page and the shell completions, made from the table of commands.
#pragma once

#include <string>

namespace texkiln {

std::string man_page();

std::string bash_completions();
std::string zsh_completions();
std::string fish_completions();

}  // namespace texkiln
