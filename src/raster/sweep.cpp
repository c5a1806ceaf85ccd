#include "raster/sweep.h"

#include <algorithm>
#include <array>
#include <vector>

namespace texkiln {
namespace {

/// Three rows of a plane, which move down a band of it.
class RowWindow {
 public:
  /// The rows beyond the band are copied now, before another band can change them.
  RowWindow(const Plane& plane, const TerrainGrid& grid, int top, int bottom)
      : plane_(plane),
        wraps_(grid.wrap_x),
        bottom_(bottom),
        stride_(padded_width(plane.width) + 2 * kRowPadding),
        copies_(static_cast<std::size_t>(4) * stride_) {
    copy(cell_on_axis(top - 1, plane.height, grid.wrap_y), slots_[1]);
    copy(top, slots_[2]);
    copy(cell_on_axis(bottom, plane.height, grid.wrap_y), kBelowBand);
  }

  /// For each row of the band in turn.
  ThreeRows move_to(int y) {
    slots_ = {slots_[1], slots_[2], y + 1 < bottom_ ? slots_[0] : kBelowBand};
    if (y + 1 < bottom_) copy(y + 1, slots_[2]);
    return {slot(slots_[0]), slot(slots_[1]), slot(slots_[2]), plane_.width};
  }

 private:
  static constexpr int kBelowBand = 3;

  float* slot(int index) { return &copies_[index * stride_ + kRowPadding]; }

  void copy(int y, int index) {
    float* row = slot(index);
    const int width = plane_.width;
    std::copy_n(plane_.row(y), width, row);
    row[-1] = row[cell_on_axis(-1, width, wraps_)];
    row[width] = row[cell_on_axis(width, width, wraps_)];
  }

  const Plane& plane_;
  bool wraps_;
  int bottom_;
  int stride_;
  std::vector<float> copies_;
  std::array<int, 3> slots_{0, 1, 2};
};

}  // namespace

void sweep(std::initializer_list<const Plane*> planes, const TerrainGrid& grid, int threads,
           const std::function<void(int y, const ThreeRows* rows)>& body) {
  const Plane& first = **planes.begin();
  constexpr int kLeastCells = 1 << 15;
  constexpr int kLeastRows = 16;
  const int most = std::min(first.width * first.height / kLeastCells, first.height / kLeastRows);
  const int bands = std::max(1, std::min(most, threads == 1 ? 1 : 4 * threads));
  const auto top_of = [&](std::int64_t band) {
    return static_cast<int>(band * first.height / bands);
  };
  std::vector<std::vector<RowWindow>> windows(bands);
  for (int band = 0; band < bands; ++band) {
    for (const Plane* plane : planes)
      windows[band].emplace_back(*plane, grid, top_of(band), top_of(band + 1));
  }
  parallel_for(bands, threads, [&](std::int64_t band, int /*thread*/) {
    std::vector<ThreeRows> rows(planes.size());
    for (int y = top_of(band), bottom = top_of(band + 1); y < bottom; ++y) {
      for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = windows[band][i].move_to(y);
      body(y, rows.data());
    }
  });
}

}  // namespace texkiln
