// How the cells of a plane of heights lie in the world, and the walks that simulations share.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/parallel.h"

namespace texkiln {

/// Cell sizes are above 0 and in the units of the heights. On a wrapped axis the plane holds
/// exactly one period. Planes are at least 2×2, hold finite values, and have under 2^29 cells.
struct TerrainGrid {
  double cell_width = 1;
  double cell_height = 1;
  bool wrap_x = false;
  bool wrap_y = false;
};

/// The cell that stands for `index` on an axis of `count` cells: the same one a period away if the
/// axis wraps, and otherwise the nearest.
constexpr int cell_on_axis(int index, int count, bool wrap) {
  if (index >= 0 && index < count) return index;
  return wrap ? (index % count + count) % count : std::clamp(index, 0, count - 1);
}

/// Calls `body(y)` for each row, in batches large enough to repay handing them to a thread.
template <class Body>
void for_each_row(int width, int height, int threads, const Body& body) {
  constexpr int kCellsPerBatch = 1 << 15;
  const int rows = std::max(1, kCellsPerBatch / width);
  parallel_for((height + rows - 1) / rows, threads, [&](std::int64_t batch, int /*thread*/) {
    const int first = static_cast<int>(batch) * rows;
    for (int y = first; y < std::min(height, first + rows); ++y) body(y);
  });
}

/// Calls `body(left, x, right)` along a row. The middle is a plain loop, which compilers vectorise.
template <class Body>
void for_each_column(int width, bool wrap, const Body& body) {
  body(cell_on_axis(-1, width, wrap), 0, cell_on_axis(1, width, wrap));
  for (int x = 1; x < width - 1; ++x) body(x - 1, x, x + 1);
  if (width > 1) body(width - 2, width - 1, cell_on_axis(width, width, wrap));
}

}  // namespace texkiln
