// Each pixel in turn is taken from the largest void that the others leave, as in Ulichney's
// void-and-cluster method (1993). The crowding is counted in whole numbers.
#include "raster/blue_noise.h"

#include <algorithm>
#include <array>

#include "base/exact_math.h"
#include "base/hash.h"

namespace texkiln {

Plane make_blue_noise(std::uint64_t seed) {
  constexpr int kEdge = kBlueNoiseEdge;
  constexpr int kReach = 9;
  constexpr double kSigma = 1.9;
  constexpr std::int32_t kTaken = 1 << 30;  // Above any crowding, and stays in range with it.
  std::array<std::array<std::int32_t, kReach + 1>, kReach + 1> weights{};
  for (int y = 0; y <= kReach; ++y) {
    for (int x = 0; x <= kReach; ++x)
      weights[y][x] =
          static_cast<std::int32_t>(0x1p24 * exact::exp(-(x * x + y * y) / (2 * kSigma * kSigma)));
  }
  // A little noise settles ties, which would otherwise make a lattice.
  std::vector<std::array<std::int32_t, kEdge>> crowding(kEdge);
  std::array<std::int32_t, kEdge> least_in_row{};
  for (int y = 0; y < kEdge; ++y) {
    for (int x = 0; x < kEdge; ++x)
      crowding[y][x] = static_cast<std::int32_t>(derive_seed(seed, y * kEdge + x) >> 48);
    least_in_row[y] = std::ranges::min(crowding[y]);
  }

  Plane ranks(kEdge, kEdge);
  for (int rank = 0; rank < kEdge * kEdge; ++rank) {
    const auto y = static_cast<int>(std::ranges::min_element(least_in_row) - least_in_row.begin());
    const auto x =
        static_cast<int>(std::ranges::find(crowding[y], least_in_row[y]) - crowding[y].begin());
    ranks.at(x, y) = (static_cast<float>(rank) + 0.5F) / (kEdge * kEdge);
    crowding[y][x] += kTaken;
    for (int dy = -kReach; dy <= kReach; ++dy) {
      const int row = (y + dy + kEdge) % kEdge;
      for (int dx = -kReach; dx <= kReach; ++dx)
        crowding[row][(x + dx + kEdge) % kEdge] += weights[std::abs(dy)][std::abs(dx)];
      least_in_row[row] = std::ranges::min(crowding[row]);
    }
  }
  return ranks;
}

}  // namespace texkiln
