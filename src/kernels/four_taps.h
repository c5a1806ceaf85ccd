// The arithmetic of reading a plane between its pixels (raster/interpolate.h), along one axis.
// Every array here but the source is padded as a row is.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/simd.h"

namespace texkiln {

/// All but `spline` (the cubic B-spline, which is smoother) give a pixel exactly at its position.
enum class Filter { linear, cubic, nearest, spline };

/// For each position, the weights of the pixels at -1, +1 and +2 from its own.
using TapWeights = std::array<const float*, 3>;

/// Turns each position into its pixel, and gives its weights. They are all NaN where it is not
/// finite, or more than 2^52 pixels out.
void find_taps(Simd simd, Filter filter, int count, double* positions,
               const std::array<float*, 3>& weights);

/// Each result is from the four pixels round source[places[i]].
void blend_along(Simd simd, const float* source, const std::int32_t* places,
                 const TapWeights& weights, int count, float* out);

/// Each result is from its place in four rows. With `is_even`, all have the first weights.
void blend_across(Simd simd, const std::array<const float*, 4>& rows, const TapWeights& weights,
                  bool is_even, int count, float* out);

}  // namespace texkiln
