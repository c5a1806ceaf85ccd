// The two steps of making one row of a resampled plane (raster/resample.h). Sums are in double, in
// the order of the taps. No row of floats here has padding.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/simd.h"

namespace texkiln {

/// line += weight · row.
void add_weighted_row(Simd simd, std::span<const float> row, double weight, double* line);

/// The taps of every column of the result, a tap at a time, each padded as a row is.
struct ColumnTaps {
  int width = 0;
  int taps = 0;  ///< Columns that need fewer end with weights of 0.
  std::vector<std::int64_t> cells;
  std::vector<double> weights;
};

/// `line` has room for kRowPadding more values.
void filter_columns(Simd simd, const ColumnTaps& columns, const double* line, float* out);

}  // namespace texkiln
