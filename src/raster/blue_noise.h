// A square of blue noise that tiles.
#pragma once

#include <cstdint>

#include "base/plane.h"

namespace texkiln {

inline constexpr int kBlueNoiseEdge = 128;

/// Holds (k + 0.5) / n once for each k below its n pixels. Those below any level are evenly spread.
Plane make_blue_noise(std::uint64_t seed);

}  // namespace texkiln
