// Passes down some planes, in place, for kernels that read each cell's neighbours.
#pragma once

#include <functional>
#include <initializer_list>

#include "kernels/ground.h"
#include "raster/terrain_grid.h"

namespace texkiln {

struct SweptRow {
  int pass = 0;
  int y = 0;
  const ThreeRows* rows = nullptr;  ///< For each plane, as the last pass left it.
  /// For each plane, where the next pass will read this row. Null in the last pass, which may write
  /// to row y of the planes themselves.
  float* const* next = nullptr;
};

/// Calls `body` for each row of each pass. The planes are of one size. A pass follows a row behind
/// the one before, so they are read from memory only once. All but the last may do a row twice.
void sweep(std::initializer_list<const Plane*> planes, int passes, const TerrainGrid& grid,
           int threads, const std::function<void(const SweptRow&)>& body);

}  // namespace texkiln
