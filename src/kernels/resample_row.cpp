#include "kernels/resample_row.h"

#include <memory>

#include "base/plane.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/resample_row.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

// The compiler vectorises this for each target.
void add_weighted_row(const float* row, std::size_t count, double weight, double* line) {
  for (std::size_t x = 0; x < count; ++x) line[x] += weight * row[x];
}

void filter_columns(const ColumnTaps& columns, const double* line, double* sums, float* out) {
  const hn::ScalableTag<double> doubles;
  const hn::ScalableTag<std::int64_t> cells;
  const auto lanes = static_cast<int>(hn::Lanes(doubles));
  const int width = columns.width;
  const int stride = padded_width(width);
  for (int x = 0; x < width; x += lanes) {
    auto sum = hn::Zero(doubles);
    for (int at = x; at < columns.taps * stride; at += stride) {
      // Where an axis grows, neighbouring columns read cells that one vector holds.
      const auto wanted = hn::LoadU(cells, &columns.cells[at]);
      const auto steps = wanted - hn::Set(cells, columns.cells[at]);
      const bool is_near = hn::AllTrue(cells, (steps & hn::Set(cells, -lanes)) == hn::Zero(cells));
      const auto values = is_near
                              ? hn::TableLookupLanes(hn::LoadU(doubles, line + columns.cells[at]),
                                                     hn::IndicesFromVec(doubles, steps))
                              : hn::GatherIndex(doubles, line, wanted);
      sum += hn::LoadU(doubles, &columns.weights[at]) * values;
    }
    hn::StoreU(sum, doubles, sums + x);
  }
  // Unlike DemoteTo, a cast overflows in the same way on every target.
  for (int x = 0; x < width; ++x) out[x] = static_cast<float>(sums[x]);
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace texkiln {

void add_weighted_row(Simd simd, std::span<const float> row, double weight, double* line) {
  TEXKILN_DISPATCH(simd, add_weighted_row)(row.data(), row.size(), weight, line);
}

void filter_columns(Simd simd, const ColumnTaps& columns, const double* line, float* out) {
  const auto sums = std::make_unique_for_overwrite<double[]>(padded_width(columns.width));
  TEXKILN_DISPATCH(simd, filter_columns)(columns, line, sums.get(), out);
}

}  // namespace texkiln
#endif
