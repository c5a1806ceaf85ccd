// The exact distance to the edge of a mask, in time that is linear in its pixels.
#pragma once

#include "raster/terrain_grid.h"

namespace texkiln {

inline constexpr int kDistanceBytesPerPixel = 12;

/// The edge is the points between side-by-side pixels at which a straight line through their values
/// is 0.5. The distance is negative where the mask is above that, and NaN where the mask is NaN.
/// With no edge, it is the diagonal of the plane.
Plane signed_distance(const Plane& mask, const TerrainGrid& grid, int threads);

}  // namespace texkiln
