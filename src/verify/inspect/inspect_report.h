// An inspection as text for a person, and as JSON.
#pragma once

#include <string>

#include "verify/inspect/inspect.h"

namespace texkiln {

/// Whole lines: a paragraph for each file, and then one for each set of tiles.
std::string describe(const Inspection& inspection);

std::string json_report(const Inspection& inspection);

}  // namespace texkiln
