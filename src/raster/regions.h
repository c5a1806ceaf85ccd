// The connected pieces of a mask.
#pragma once

#include <cstdint>

#include "raster/terrain_grid.h"

namespace texkiln {

enum class RegionFeature { id, area, u, v };

inline constexpr int kRegionBytesPerPixel = 17;

/// The feature of the 4-connected piece above 0.5 that each pixel is in; 0 outside them all, and
/// NaN where the mask is. A piece as wide as a wrapped axis takes its u or v from the plane.
Plane describe_regions(const Plane& mask, const TerrainGrid& grid, RegionFeature feature,
                       std::uint64_t seed);

}  // namespace texkiln
