// Positions as values. They are computed in double and reduced before they are rounded to float, so
// fract(x) and sin(x) are as fine far from the origin as near it.
#pragma once

#include <cstdint>
#include <span>

#include "base/plane.h"
#include "kernels/block.h"
#include "kernels/simd.h"

namespace texkiln {

enum class Reduction {
  none,
  floor,
  fraction,  ///< In [0, 1).
  centered,  ///< The distance from the nearest whole number, in [-0.5, 0.5].
};

/// gain · reduce(map(position) + rest_scale · rest).
struct Coordinate {
  Affine map;
  double rest_scale = 0;
  Reduction reduction = Reduction::none;
  double gain = 1;
};

/// `rest` may be empty, or the same as `out`.
void evaluate_coordinate(Simd simd, const Coordinate& coordinate, const Block& block, View rest,
                         MutableView out);

/// reduce(√Σ part²), all in double. Each part has its own rest, and no reduction or gain.
void evaluate_radius(Simd simd, std::span<const Coordinate> parts, Reduction reduction,
                     const Block& block, const View* rests, MutableView out);

/// slope · position + offset, for a run of columns or of rows.
struct LatticeTerm {
  const double* positions = nullptr;
  int count = 0;
  double slope = 0;
  double offset = 0;
  std::uint32_t period = 0;  ///< In cells; 0 stands for 2^32.
};

/// Splits each term into a cell, modulo the period, and a fraction in [0, 1). The term is first
/// rounded to a multiple of 2^-24, so that positions whole periods apart give the same bits.
void split_term(Simd simd, const LatticeTerm& term, std::uint32_t* cells, float* fractions);

/// Moves each of a padded row's cells far away, to a place that its pixel's seed chooses.
void shift_cells(Simd simd, const std::uint32_t* cells, const float* seeds, int count,
                 std::uint32_t* shifted);

}  // namespace texkiln
