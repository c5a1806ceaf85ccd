// Moving a plane between grids that cover the same ground, for mips and coarse-to-fine solvers.
#pragma once

#include <vector>

#include "base/plane.h"
#include "raster/terrain_grid.h"

namespace texkiln {

struct Tap {
  int cell = 0;
  double weight = 0;
};

/// For each new cell of an axis, the old cells that make it. Its weights sum to 1.
using AxisFilter = std::vector<std::vector<Tap>>;

/// From `from` cells to `to`, which is no more: a [1 2 1]/4 blur, then the mean over the ground
/// that each new cell covers. Both steps give every old cell the same say, so the mean is kept.
AxisFilter shrinking_filter(int from, int to, bool wrap);

/// `plane` at another size: by `shrinking_filter` on an axis that shrinks, and by a Catmull-Rom
/// spline on one that grows. Only the wrapping of `grid` matters.
Plane resample(const Plane& plane, int width, int height, const TerrainGrid& grid, int threads);

}  // namespace texkiln
