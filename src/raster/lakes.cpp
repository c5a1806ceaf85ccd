// The flood rises from the outlets, lowest cell first, as in Barnes, Lehman and Mulla,
// "Priority-flood: an optimal depression-filling and watershed-labeling algorithm" (2014).
#include "raster/lakes.h"

#include <functional>
#include <queue>
#include <utility>
#include <vector>

namespace texkiln {
namespace {

class Flood {
 public:
  Flood(const Plane& height, const TerrainGrid& grid)
      : height_(height),
        grid_(grid),
        levels_(height.width, height.height, kNoLake),
        reached_(height.values.size()) {}

  void add_outlet(int cell) {
    reached_[cell] = 1;
    shore_.emplace(height_.values[cell], cell);
  }

  Plane run() && {
    if (shore_.empty()) {
      add_outlet(
          static_cast<int>(std::ranges::min_element(height_.values) - height_.values.begin()));
    }
    while (!shore_.empty()) {
      const auto [level, outlet] = shore_.top();
      shore_.pop();
      // All that lies under this level has the same one, so it needs no sorting.
      for (drowned_.push(outlet); !drowned_.empty(); drowned_.pop())
        spread(drowned_.front(), level);
    }
    return std::move(levels_);
  }

 private:
  void spread(int cell, float level) {
    const int width = height_.width;
    for (int dy = -1; dy <= 1; ++dy) {
      const int row = cell_on_axis(cell / width + dy, height_.height, grid_.wrap_y) * width;
      for (int dx = -1; dx <= 1; ++dx) {
        const int next = row + cell_on_axis(cell % width + dx, width, grid_.wrap_x);
        if (std::exchange(reached_[next], 1) != 0) continue;
        const float ground = height_.values[next];
        if (ground < level) levels_.values[next] = level + 0.0F;
        if (ground <= level) {
          drowned_.push(next);
        } else {
          shore_.emplace(ground, next);
        }
      }
    }
  }

  using Step = std::pair<float, int>;

  const Plane& height_;
  TerrainGrid grid_;
  Plane levels_;
  std::vector<std::uint8_t> reached_;
  std::priority_queue<Step, std::vector<Step>, std::greater<>> shore_;
  std::queue<int> drowned_;
};

}  // namespace

Plane lake_levels(const Plane& height, const TerrainGrid& grid, std::optional<double> sea_level) {
  checked_range(height, "lakes");
  Flood flood(height, grid);
  for (int y = 0; y < height.height; ++y) {
    for (int x = 0; x < height.width; ++x) {
      if ((sea_level && height.at(x, y) <= *sea_level) ||
          (!grid.wrap_x && (x == 0 || x == height.width - 1)) ||
          (!grid.wrap_y && (y == 0 || y == height.height - 1))) {
        flood.add_outlet(y * height.width + x);
      }
    }
  }
  return std::move(flood).run();
}

}  // namespace texkiln
