// Which of a preset's named definitions enter its lock.
#pragma once

#include <vector>

#include "bake/source.h"

namespace texkiln {

/// In dependency order: every value of the preset's own file, and those of the user's other files
/// that they refer to. A built-in library's are left out, since a later release may rearrange it.
/// The language lets none of these share a name.
std::vector<const Graph::NamedValue*> lock_definitions(Source& source);

}  // namespace texkiln
