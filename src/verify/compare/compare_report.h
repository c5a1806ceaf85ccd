// A comparison as a line of text.
#pragma once

#include <string>

#include "verify/compare/compare.h"

namespace texkiln {

/// One line, with no line end.
std::string describe(const Comparison& comparison);

}  // namespace texkiln
