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

/// The steps are done for part of a row at a time, so one row will do for what only they read.
struct FusedStep {
  Math math = Math::add;
  int held = -1;  ///< The operand that is the last step's result, if any is.
  bool is_stored = true;
  std::array<View, 3> operands;  ///< Those that it lacks repeat another.
  MutableView out;
};

void run_fused(Simd simd, std::span<const FusedStep> steps, int width, int height);

}  // namespace texkiln
