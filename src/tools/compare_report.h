// A comparison as a line of text.
#pragma once

#include <string>

#include "tools/compare.h"

namespace texkiln {

/// One line, with no line end.
std::string describe(const Comparison& comparison);

}  // namespace texkiln
