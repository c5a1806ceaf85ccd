// The presets and libraries of presets/, compiled into the program.
#pragma once

#include <span>

#include "lang/loader.h"

namespace texkiln {

/// Sorted by path.
std::span<const BuiltInFile> built_in_files();

}  // namespace texkiln
