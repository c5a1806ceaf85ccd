// A run of arithmetic on a block. Each step's result stays in the processor's registers for the
// next, since storing it costs more than a sum or a product does.
#pragma once

#include <array>
#include <span>

#include "kernels/pointwise.h"

namespace texkiln {

/// The others take so long that a pass of their own costs nothing.
constexpr bool can_fuse(Math math) {
  return (math < Math::exp || math > Math::cos_turns) && math != Math::copy &&
         math != Math::modulo && math != Math::power && math != Math::atan2;
}

/// The steps are done for one vector of each of this many rows at a time.
inline constexpr int kFusedRows = 8;

struct FusedPlace {
  MutableView view;
  bool is_block = false;  ///< If not, it holds only the vectors that are being done.
};

struct FusedStep {
  Math math = Math::add;
  int held = -1;  ///< The operand that is the last step's result, if any is.
  bool is_stored = true;
  std::array<FusedPlace, 3> operands;  ///< Those that it lacks repeat another.
  FusedPlace out;
};

void run_fused(Simd simd, std::span<const FusedStep> steps, int width, int height);

}  // namespace texkiln
