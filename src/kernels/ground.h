// The arithmetic of erosion, a row of cells at a time. raster/landscape.h says what each process
// does. Unlike a block's, the rows that these write have no padding.
#pragma once

#include <cstdint>

#include "kernels/simd.h"

namespace texkiln {

/// Copies of a row and of those above and below it, padded, and with one more cell at each end.
struct ThreeRows {
  const float* north = nullptr;
  const float* centre = nullptr;
  const float* south = nullptr;
  int width = 0;
};

struct ReceiverDraw {
  std::int32_t first = 0;  ///< The number of the row's first cell.
  std::int32_t up = 0;     ///< From a cell's number to that of the one above.
  std::int32_t down = 0;
  float vertical = 1;  ///< The square of a cell's width over its height.
  float sea_level = 0;
  std::uint32_t seed = 0;
};

/// Gives each cell a lower neighbour, with odds in proportion to the square of the slope to it.
/// Pits and the sea name themselves. The row is taken to wrap.
void draw_receivers(Simd simd, const ThreeRows& height, const ReceiverDraw& draw,
                    std::int32_t* receivers);

/// Replaces each `power` with the share of its drop that a cell loses. Both arrays are padded.
void share_of_drop(Simd simd, float* power, const std::int32_t* upstream, int count);

void slide_row(Simd simd, const ThreeRows& height, const float* steepest, float rate, float* out,
               float* lost);

void creep_row(Simd simd, const ThreeRows& height, float rate, float hollow_rate, float* out);

void spread_row(Simd simd, const ThreeRows& height, const ThreeRows& sediment, float* height_out,
                float* sediment_out);

}  // namespace texkiln
