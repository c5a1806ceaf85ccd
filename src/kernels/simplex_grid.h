// 2D simplex noise where its axes line up with the pixels and its cells are several pixels wide.
#pragma once

#include "kernels/noise.h"

namespace texkiln {

/// The narrowest cell, in pixels, at which this is faster than simplex_noise.
inline constexpr double kNarrowestGridSimplexCell = 7;

/// The lattice must be is_grid(), so its axes are not skewed. The result is that of simplex_noise
/// but for rounding, so the choice between the two must follow from the graph and canvas alone.
/// `is_addend_simplex` says that the addend is a result of this too, which saves a pass.
void grid_simplex_noise(Simd simd, const SimplexNoise& noise, const NoiseBlock& block,
                        bool is_addend_simplex);

}  // namespace texkiln
