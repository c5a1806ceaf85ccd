// The pixels that one call of a kernel evaluates, and straight-line functions of their position.
#pragma once

#include <array>

namespace texkiln {

/// A rectangle of pixels, given by the world position of each column and each row. The positions
/// come from the pixels' absolute indices, so no value depends on where a block starts. Both arrays
/// are padded as rows are (base/plane.h).
struct Block {
  int width = 0;
  int height = 0;
  const double* x = nullptr;
  const double* y = nullptr;
  double z = 0;
  double w = 0;
};

/// slope · (x, y, z, w) + offset.
struct Affine {
  std::array<double, 4> slope{};
  double offset = 0;

  [[nodiscard]] bool is_constant() const { return slope == std::array<double, 4>{}; }

  /// The part that is the same over a whole block.
  [[nodiscard]] double base(const Block& block) const {
    return slope[2] * block.z + slope[3] * block.w + offset;
  }
};

}  // namespace texkiln
