#include "raster/sweep.h"

#include <algorithm>
#include <vector>

namespace texkiln {
namespace {

/// Three rows of each plane for each pass, which move down a band.
class SweptBand {
 public:
  /// The rows beyond the band are copied now, before another band can change them.
  SweptBand(std::initializer_list<const Plane*> planes, int passes, const TerrainGrid& grid,
            int top, int bottom)
      : planes_(planes),
        passes_(passes),
        grid_(grid),
        width_(planes_[0]->width),
        height_(planes_[0]->height),
        top_(top),
        bottom_(bottom),
        stride_(padded_width(width_) + 2 * kRowPadding) {
    for (const Plane* plane : planes_) {
      for (int i = 0; i < 2 * passes; ++i) {
        const int y = i < passes ? top - passes + i : bottom + i - passes;
        const float* row = plane->row(cell_on_axis(y, height_, grid.wrap_y));
        beyond_.insert(beyond_.end(), row, row + width_);
      }
    }
  }

  void run(const std::function<void(const SweptRow&)>& body) {
    slots_.resize(3 * stride_ * passes_ * planes_.size());
    std::vector<ThreeRows> rows(planes_.size());
    std::vector<float*> next(planes_.size());
    for (int newest = top_ - passes_; newest < bottom_ + passes_; ++newest) {
      if (exists(newest)) read(newest);
      for (int pass = 0, y = newest - 1; pass < passes_; ++pass, --y) {
        const int later = passes_ - 1 - pass;
        if (y < top_ - later || !exists(y)) continue;
        for (std::size_t i = 0; i < planes_.size(); ++i) {
          rows[i] = {slot(pass, i, exists(y - 1) ? y - 1 : y), slot(pass, i, y),
                     slot(pass, i, exists(y + 1) ? y + 1 : y), width_};
          next[i] = later > 0 ? slot(pass + 1, i, y) : nullptr;
        }
        body({pass, y, rows.data(), later > 0 ? next.data() : nullptr});
        for (std::size_t i = 0; later > 0 && i < planes_.size(); ++i) add_ends(next[i]);
      }
    }
  }

 private:
  [[nodiscard]] bool exists(int y) const { return grid_.wrap_y || (y >= 0 && y < height_); }

  float* slot(int pass, std::size_t plane, int y) {
    return &slots_[((pass * planes_.size() + plane) * 3 + (y + passes_) % 3) * stride_ +
                   kRowPadding];
  }

  void read(int y) {
    for (std::size_t i = 0; i < planes_.size(); ++i) {
      const std::size_t saved = (2 * i + 1) * passes_ + (y < top_ ? y - top_ : y - bottom_);
      const float* from = y >= top_ && y < bottom_ ? planes_[i]->row(y) : &beyond_[saved * width_];
      std::copy_n(from, width_, slot(0, i, y));
      add_ends(slot(0, i, y));
    }
  }

  void add_ends(float* row) const {
    row[-1] = row[cell_on_axis(-1, width_, grid_.wrap_x)];
    row[width_] = row[cell_on_axis(width_, width_, grid_.wrap_x)];
  }

  std::vector<const Plane*> planes_;
  int passes_;
  TerrainGrid grid_;
  int width_;
  int height_;
  int top_;
  int bottom_;
  std::size_t stride_;
  std::vector<float> beyond_;  ///< For each plane, the rows above the band and then those below.
  std::vector<float> slots_;
};

}  // namespace

void sweep(std::initializer_list<const Plane*> planes, int passes, const TerrainGrid& grid,
           int threads, const std::function<void(const SweptRow&)>& body) {
  const Plane& first = **planes.begin();
  constexpr int kLeastCells = 1 << 15;
  constexpr int kLeastRows = 16;
  const int most =
      std::min(first.width * first.height / kLeastCells, first.height / (kLeastRows * passes));
  const int count = std::max(1, std::min(most, threads == 1 ? 1 : 4 * threads));
  const auto top_of = [&](std::int64_t band) {
    return static_cast<int>(band * first.height / count);
  };
  std::vector<SweptBand> bands;
  bands.reserve(count);
  for (int band = 0; band < count; ++band)
    bands.emplace_back(planes, passes, grid, top_of(band), top_of(band + 1));
  parallel_for(count, threads, [&](std::int64_t band, int /*thread*/) { bands[band].run(body); });
}

}  // namespace texkiln
