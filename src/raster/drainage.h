// Where water goes: each cell sends all of its water to one of its eight neighbours, and so on to
// an outlet. Erosion and flow maps both average many such networks, drawn with different seeds.
#pragma once

#include <cstdint>
#include <vector>

#include "base/plane.h"
#include "raster/terrain_grid.h"

namespace texkiln {

/// Cells are numbered along the rows, as in Plane::values.
struct Drainage {
  /// The neighbour that takes each cell's water. An outlet names itself.
  std::vector<std::int32_t> receiver;
  /// Every cell once, each before its receiver.
  std::vector<std::int32_t> order;
};

struct Routing {
  TerrainGrid grid;
  bool has_sea = false;  ///< Whether the cells at or below 0 are sea.
  std::uint64_t seed = 0;
  bool cross_pits = true;  ///< If not, water ends in them, which takes half the time.
};

/// Routes water over `height` into `drainage`, whose memory is used again.
///
/// Outlets are the sea and the cells on an edge that does not wrap; if there are none, the lowest
/// cell is the outlet. A receiver is drawn from the lower neighbours, favouring the steep ones,
/// since always taking the steepest rules lines along the grid. Water in a pit climbs to the lowest
/// pass by the way that it would have run down from there.
void route_water(const Plane& height, const Routing& routing, int threads, Drainage& drainage);

/// For each cell, how many cells drain through it, itself included.
void count_upstream(const Drainage& drainage, std::vector<std::int32_t>& counts);

/// What a Drainage holds. Making it takes little more, unless the ground is mostly pits.
inline constexpr int kDrainageBytesPerCell = 12;

}  // namespace texkiln
