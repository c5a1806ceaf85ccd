// A collapsed sandpile is the surface nearest to the first, in least squares, that is nowhere too
// steep (Prigozhin, "Variational model of sandpile growth", 1996). The unknown here is how much
// material crosses each side of each cell, so the volume is kept at every step. It is found by the
// accelerated shrinkage of Beck and Teboulle (FISTA, 2009), from coarse grids to fine. The limit is
// on the length of the gradient, not on the drop to each neighbour, so piles are round.
#include "raster/thermal.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/exact_math.h"
#include "raster/resample.h"

namespace texkiln {
namespace {

constexpr int kSteps = 300;
constexpr int kCoarsestSize = 24;

/// What has crossed a cell's right and lower sides, outwards, as height times cell widths.
struct Transport {
  std::vector<double> right;
  std::vector<double> down;
};

class Slide {
 public:
  Slide(const Plane& height, const TerrainGrid& grid, double slope, int threads)
      : start_(height),
        grid_(grid),
        threads_(threads),
        aspect_(grid.cell_width / grid.cell_height),
        steepest_(slope * grid.cell_width),
        surface_(height.values.size()),
        moved_{surface_, surface_} {
    if (std::max(height.width, height.height) > kCoarsestSize) start_from_coarser(slope);
    Transport ahead = moved_;
    for (int step = 0; step < kSteps; ++step) {
      apply(ahead);
      relax(ahead, step / (step + 4.0));
    }
    apply(moved_);
  }

  [[nodiscard]] const std::vector<double>& surface() const { return surface_; }

 private:
  void start_from_coarser(double slope) {
    const int width = (start_.width + 1) / 2;
    const int height = (start_.height + 1) / 2;
    const double stretch_x = static_cast<double>(start_.width) / width;
    const double stretch_y = static_cast<double>(start_.height) / height;
    const Plane small = resample(start_, width, height, grid_, threads_);
    const Slide coarse(
        small,
        {grid_.cell_width * stretch_x, grid_.cell_height * stretch_y, grid_.wrap_x, grid_.wrap_y},
        slope, threads_);
    // Bilinear. A closed edge reads as the last side of its axis, which nothing crosses.
    const auto sample = [&](const std::vector<double>& field, double x, double y, bool right) {
      const int x0 = static_cast<int>(std::floor(x));
      const int y0 = static_cast<int>(std::floor(y));
      const auto at = [&](int column, int row) {
        return field[cell_on_axis(row, height, grid_.wrap_y || !right) * width +
                     cell_on_axis(column, width, grid_.wrap_x || right)];
      };
      const auto along = [&](int row) {
        return at(x0, row) + (x - x0) * (at(x0 + 1, row) - at(x0, row));
      };
      return along(y0) + (y - y0) * (along(y0 + 1) - along(y0));
    };
    for_each_row(start_.width, start_.height, threads_, [&](int y) {
      for (int x = 0; x < start_.width; ++x) {
        const int cell = y * start_.width + x;
        moved_.right[cell] =
            stretch_x * sample(coarse.moved_.right, (x + 1.0) * width / start_.width - 1,
                               (y + 0.5) * height / start_.height - 0.5, true);
        moved_.down[cell] =
            stretch_x * sample(coarse.moved_.down, (x + 0.5) * width / start_.width - 0.5,
                               (y + 1.0) * height / start_.height - 1, false);
      }
    });
  }

  /// Sets the surface to what `moved` makes of the start.
  void apply(const Transport& moved) {
    const int width = start_.width;
    for_each_row(width, start_.height, threads_, [&](int y) {
      const double* right = &moved.right[y * width];
      const double* down = &moved.down[y * width];
      const double* from_above = &moved.down[cell_on_axis(y - 1, start_.height, true) * width];
      const float* start = start_.row(y);
      double* surface = &surface_[y * width];
      for_each_column(width, true, [=, aspect = aspect_](int left, int x, int /*right*/) {
        surface[x] = start[x] + ((right[left] - right[x]) + aspect * (from_above[x] - down[x]));
      });
    });
  }

  /// Moves more material down the gradient, and takes back as much as the steepest slope holds.
  void relax(Transport& ahead, double momentum) {
    const int width = start_.width;
    const double aspect = aspect_;
    const double rate = 0.25 / (1 + aspect * aspect);  // The most that is stable.
    const double held = rate * steepest_;
    for_each_row(width, start_.height, threads_, [&](int y) {
      const double* surface = &surface_[y * width];
      const double* below = &surface_[cell_on_axis(y + 1, start_.height, grid_.wrap_y) * width];
      double* __restrict right = &moved_.right[y * width];
      double* __restrict down = &moved_.down[y * width];
      double* __restrict right_ahead = &ahead.right[y * width];
      double* __restrict down_ahead = &ahead.down[y * width];
      for_each_column(width, grid_.wrap_x, [=](int /*left*/, int x, int next) {
        const double across = right_ahead[x] + rate * (surface[x] - surface[next]);
        const double along = down_ahead[x] + rate * aspect * (surface[x] - below[x]);
        const double excess = std::sqrt(across * across + along * along) - held;
        const double sliding = 0.5 * (excess + std::abs(excess));
        const double kept = sliding / (sliding + held);
        right_ahead[x] = across * kept + momentum * (across * kept - right[x]);
        down_ahead[x] = along * kept + momentum * (along * kept - down[x]);
        right[x] = across * kept;
        down[x] = along * kept;
      });
    });
  }

  const Plane& start_;
  TerrainGrid grid_;
  int threads_;
  double aspect_;
  double steepest_;  ///< The largest drop over a cell's width.
  std::vector<double> surface_;
  Transport moved_;
};

}  // namespace

Plane thermal(const Plane& height, const TerrainGrid& grid, double angle, int threads) {
  const DefaultArithmetic arithmetic;
  const double slope = exact::sin_turns(angle / 360) / exact::cos_turns(angle / 360);
  const Slide slide(height, grid, slope, threads);
  Plane result(height.width, height.height);
  std::transform(slide.surface().begin(), slide.surface().end(), result.values.begin(),
                 [](double value) { return static_cast<float>(value); });
  return result;
}

int thermal_bytes_per_cell() { return 56; }

}  // namespace texkiln
