// The text of --help.
#pragma once

#include <string>

#include "bake/source.h"
#include "cli/command.h"

namespace texkiln {

std::string program_help();
std::string command_help(const Command& command);

/// A preset's description, canvas, params and outputs, or a library's functions.
std::string preset_help(Source& source);

}  // namespace texkiln
