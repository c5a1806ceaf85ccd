// Changing planes in place by a rule that reads each cell's neighbours, with no second plane.
#pragma once

#include <functional>
#include <initializer_list>

#include "kernels/ground.h"
#include "raster/terrain_grid.h"

namespace texkiln {

/// Calls `body(y, rows)` for each row, with one ThreeRows for each of the planes, which are of one
/// size. They hold what was there before the sweep, so `body` may write to row y of the planes.
void sweep(std::initializer_list<const Plane*> planes, const TerrainGrid& grid, int threads,
           const std::function<void(int y, const ThreeRows* rows)>& body);

}  // namespace texkiln
