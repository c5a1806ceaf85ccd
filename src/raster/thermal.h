// Thermal erosion: cliffs crumble into slopes of loose rock.
#pragma once

#include "base/plane.h"
#include "raster/terrain_grid.h"

namespace texkiln {

/// The terrain after material has slid until no slope is steeper than `angle`, in degrees above 0
/// and below 90. The volume is kept, and ground that no slide reaches is left as it is. The
/// number of steps is fixed, so a few cells may stay a little steeper, by a degree or two.
Plane thermal(const Plane& height, const TerrainGrid& grid, double angle, int threads);

/// The memory that `thermal` takes, with its result but not its input.
int thermal_bytes_per_cell();

}  // namespace texkiln
