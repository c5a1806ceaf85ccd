// Drainage maps: where the rivers run.
#pragma once

#include <array>
#include <optional>

#include "base/plane.h"
#include "raster/terrain_grid.h"

namespace texkiln {

/// For each cell, the share of the canvas's area that drains through it: from that of one cell, on
/// a ridge, up to 1. Rivers cross flats and pits without a break. They end at or below `sea_level`
/// and at edges that do not wrap; with neither, all end at the lowest cell.
Plane flow(const Plane& height, const TerrainGrid& grid, std::optional<double> sea_level,
           Workers workers);

/// The memory that `flow` takes, with its result but not its input.
int flow_bytes_per_cell();

/// The way that water runs, along x and along y. Its length is the logarithm of the cells that
/// drain through a cell, as a share of that of all the cells.
std::array<Plane, 2> flow_directions(const Plane& height, const TerrainGrid& grid,
                                     std::optional<double> sea_level, Workers workers);

}  // namespace texkiln
