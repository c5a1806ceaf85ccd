// Standing water: how high it rises in each hollow before it spills.
#pragma once

#include <optional>

#include "base/plane.h"
#include "raster/terrain_grid.h"

namespace texkiln {

/// Below any ground, yet a height can be taken from it.
inline constexpr float kNoLake = -0x1p126F;

/// The level of the lake over each cell, or kNoLake. Water passes between all eight neighbours, and
/// leaves by the sea and by edges that do not wrap; with neither, by the lowest cell.
Plane lake_levels(const Plane& height, const TerrainGrid& grid, std::optional<double> sea_level,
                  Workers workers);

inline constexpr int kLakeBytesPerCell = 20;

}  // namespace texkiln
