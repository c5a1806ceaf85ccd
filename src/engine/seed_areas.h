// Splits a block by the seeds of its pixels, for work that can take only one seed at a time.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/plane.h"

namespace texkiln {

/// Columns [left, right) and rows [top, bottom) of a block.
struct Area {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  [[nodiscard]] int width() const { return right - left; }
  [[nodiscard]] int height() const { return bottom - top; }
};

/// A seed, and the least area that holds all its pixels. Pixels of other seeds may lie in it too.
struct SeedArea {
  float seed = 0;
  Area area;
};

inline bool same_seed(float a, float b) {
  return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
}

inline std::vector<SeedArea> seed_areas(View seeds, int width, int height) {
  std::vector<SeedArea> areas;
  const int rows = seeds.stride != 0 ? 1 : height;  // That each row of `seeds` stands for.
  for (int y = 0; y < height; y += rows) {
    for (int x = 0, end = 0; x < width; x = end) {
      const float seed = seeds.row(y)[x];
      while (end < width && same_seed(seeds.row(y)[end], seed)) ++end;
      const auto known = std::find_if(areas.rbegin(), areas.rend(), [&](const SeedArea& one) {
        return same_seed(one.seed, seed);
      });
      if (known == areas.rend()) {
        areas.push_back({seed, {x, y, end, y + rows}});
      } else {
        Area& area = known->area;
        area = {std::min(area.left, x), area.top, std::max(area.right, end), y + rows};
      }
    }
  }
  return areas;
}

}  // namespace texkiln
