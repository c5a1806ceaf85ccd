// One step of settling (raster/settle.h), in two passes, a row of cells at a time.
#pragma once

#include <array>

#include "kernels/ground.h"

namespace texkiln {

struct Repose {
  float held = 0;    ///< The greatest drop across a cell that the cover bears.
  float aspect = 1;  ///< A cell's width over its height.
};

/// From the rock and the cover, it gives three padded rows: the surface, the cover again, and how
/// much of the cover each cell hands to a neighbour for each unit of the drop to it.
void find_sliding_shares(Simd simd, const Repose& repose, const ThreeRows* rock_and_cover,
                         const std::array<float*, 3>& results);

/// From those three, the new cover, as a row with no padding.
void hand_cover_over(Simd simd, const Repose& repose, const ThreeRows* results, float* cover);

}  // namespace texkiln
