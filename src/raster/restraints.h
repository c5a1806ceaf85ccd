// What holds erosion back on one grid: hard rock, and a lack of rain.
#pragma once

#include "raster/erosion.h"

namespace texkiln {

struct Restraints {
  Restraints(const ErosionFields& fields, int width, int height, const TerrainGrid& grid,
             int threads);

  /// 0 if any ground in the cell must not move, and 1 if all may. So a coarse grid keeps well away
  /// from a road, and finer ones come ever nearer: the road is left on a slope, not on a wall.
  Plane freedom;
  Plane erodibility;  ///< The mean, times the freedom.
  Plane rain;
};

}  // namespace texkiln
