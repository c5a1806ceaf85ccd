#include "surface/box_index.h"

#include <algorithm>

namespace texkiln {

BoxIndex::BoxIndex(std::size_t count, const std::function<PictureBox(std::size_t)>& box_of,
                   std::array<std::int64_t, 2> size)
    : size_(size), side_(128) {
  // Long, slanting triangles are in many bins each, so then there are fewer bins.
  const auto entries = [&] {
    std::size_t sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const auto [low, high] = bins_of(box_of(i));
      sum += (high[0] - low[0] + 1) * (high[1] - low[1] + 1);
    }
    return sum;
  };
  while (entries() > 8 * count + (1 << 20)) side_ /= 2;
  bins_ = Lists(side_ * side_, [&](auto add) {
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto [low, high] = bins_of(box_of(i));
      for (std::int64_t y = low[1]; y <= high[1]; ++y) {
        for (std::int64_t x = low[0]; x <= high[0]; ++x) add(y * side_ + x, i);
      }
    }
  });
}

PictureBox BoxIndex::bins_of(const PictureBox& box) const {
  const auto bin = [&](std::int64_t place, int axis) {
    return std::clamp<std::int64_t>(place, 0, size_[axis] - 1) * side_ / size_[axis];
  };
  return {{bin(box.low[0], 0), bin(box.low[1], 1)}, {bin(box.high[0], 0), bin(box.high[1], 1)}};
}

std::vector<std::uint32_t> BoxIndex::near(const PictureBox& box) const {
  std::vector<std::uint32_t> found;
  const auto [low, high] = bins_of(box);
  for (std::int64_t y = low[1]; y <= high[1]; ++y) {
    for (std::int64_t x = low[0]; x <= high[0]; ++x) {
      const std::span<const std::uint32_t> bin = bins_[y * side_ + x];
      found.insert(found.end(), bin.begin(), bin.end());
    }
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace texkiln
