// Points that are spread at random over an endless plane, yet never near each other.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "texkiln/image.h"

namespace texkiln {

/// A lattice whose cells are so small that each holds at most one point.
struct DiskLattice {
  std::array<double, 2> cell{};           ///< Its sides, as shares of the least distance.
  std::array<std::int64_t, 2> periods{};  ///< In cells; 0 for none.
  std::uint64_t seed = 0;
};

struct DiskPoint {
  std::int64_t column = 0;
  std::int64_t row = 0;
  float across = 0;  ///< Within the cell, from 0 to 1.
  float down = 0;
  float chance = 0;  ///< Its own, from 0 up to but not 1.
};

/// Those in a rectangle of cells, in reading order. They do not depend on the rectangle.
std::vector<DiskPoint> poisson_disk(const DiskLattice& lattice, const Rect& cells);

}  // namespace texkiln
