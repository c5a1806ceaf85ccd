// A CSV file of points, as a spreadsheet or `points` saves it.
#pragma once

#include <array>
#include <filesystem>
#include <vector>

namespace texkiln {

/// Two columns, x and y; or any number, under a heading that names those two.
std::vector<std::array<double, 2>> read_point_list(const std::filesystem::path& path);

}  // namespace texkiln
