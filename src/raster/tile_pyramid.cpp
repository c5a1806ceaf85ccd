#include "raster/tile_pyramid.h"

#include <algorithm>
#include <limits>

#include "raster/resample.h"

namespace texkiln {
namespace {

/// The levels of one picture lie one after another in this many rows of the largest.
int rows_of_levels(int edge) { return edge + edge / 3 + 1; }

struct PyramidLevel {
  const float* values;
  int edge;

  [[nodiscard]] float at(float across, float down) const {
    const float x = across * static_cast<float>(edge) + 0.5F;
    const float y = down * static_cast<float>(edge) + 0.5F;
    const auto right = static_cast<int>(x);
    const auto bottom = static_cast<int>(y);
    const auto along = [&](std::ptrdiff_t row) {
      const float before = values[row * edge + (right > 0 ? right : edge) - 1];
      const float after = values[row * edge + (right < edge ? right : 0)];
      return before + (after - before) * (x - static_cast<float>(right));
    };
    const float above = along((bottom > 0 ? bottom : edge) - 1);
    return above + (along(bottom < edge ? bottom : 0) - above) * (y - static_cast<float>(bottom));
  }
};

}  // namespace

std::array<int, 2> pyramid_size(int edge, int pictures) {
  return {edge, pictures * rows_of_levels(edge)};
}

Plane make_pyramid(std::span<const Plane> pictures, int threads) {
  const auto [edge, rows] = pyramid_size(pictures[0].width, static_cast<int>(pictures.size()));
  Plane pyramid(edge, rows);
  for (std::ptrdiff_t i = 0; i < std::ssize(pictures); ++i) {
    float* next = std::ranges::copy(pictures[i].values, pyramid.row(i * rows_of_levels(edge))).out;
    Plane level;
    for (int side = edge / 2; side > 0; side /= 2) {
      level = resample(level.width > 0 ? level : pictures[i], side, side,
                       {.wrap_x = true, .wrap_y = true}, {threads});
      next = std::ranges::copy(level.values, next).out;
    }
  }
  return pyramid;
}

void read_pyramid(const Plane& pyramid, int picture, const PyramidLookup& lookup) {
  std::vector<PyramidLevel> levels;
  const float* next = pyramid.row(std::ptrdiff_t{picture} * rows_of_levels(pyramid.width));
  for (int edge = pyramid.width; edge > 0; edge /= 2) {
    levels.push_back({next, edge});
    next += std::ptrdiff_t{edge} * edge;
  }
  const auto last = static_cast<float>(levels.size() - 1);
  const auto at = [&](float across, float down, float level) {
    if (!(across >= 0 && across <= 1 && down >= 0 && down <= 1)) {
      return std::numeric_limits<float>::quiet_NaN();
    }
    level = level > 0 ? std::min(level, last) : 0;
    const auto finer = static_cast<std::size_t>(level);
    const float value = levels[finer].at(across, down);
    const float share = level - static_cast<float>(finer);
    return share > 0 ? value + (levels[finer + 1].at(across, down) - value) * share : value;
  };
  for (int y = 0; y < lookup.height; ++y) {
    for (int x = 0; x < lookup.width; ++x) {
      lookup.out.row(y)[x] =
          lookup.wanted.row(y)[x] != 0
              ? at(lookup.across.row(y)[x], lookup.down.row(y)[x], lookup.level.row(y)[x])
              : 0;
    }
  }
}

}  // namespace texkiln
