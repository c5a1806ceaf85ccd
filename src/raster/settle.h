// Loose material sliding over rock that stays where it is: scree, fans, sand and snow.
#pragma once

#include "base/plane.h"
#include "raster/terrain_grid.h"

namespace texkiln {

/// The depth of `cover` once it has slid off all that is steeper than `angle` degrees. Its volume
/// is kept: none crosses an edge that does not wrap.
Plane settle(const Plane& rock, const Plane& cover, const TerrainGrid& grid, double angle,
             Workers workers);

inline constexpr int kSettleBytesPerCell = 28;

}  // namespace texkiln
