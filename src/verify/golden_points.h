// Holds a set of points to its golden file.
#pragma once

#include <filesystem>

#include "verify/cases.h"

namespace texkiln {

/// Line by line, whatever their ends, and with no tolerance.
CaseResult compare_points(const std::filesystem::path& golden, const std::filesystem::path& baked);

}  // namespace texkiln
