// The flags with which compare and inspect are told the layout of headerless files.
#pragma once

#include "cli/command.h"
#include "formats/read/open_image.h"

namespace texkiln {

FlagGroup shape_flags();
RawShape read_shape(const CommandLine& line);

}  // namespace texkiln
