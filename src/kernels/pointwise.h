// Arithmetic on blocks of floats, pixel by pixel.
#pragma once

#include <span>

#include "base/plane.h"
#include "kernels/simd.h"

namespace texkiln {

/// NaN in an operand gives NaN, except in a branch that `select` or `mix` leaves out.
enum class Math {
  // Of a.
  copy,
  negate,
  abs,
  floor,
  fract,  ///< In [0, 1).
  sqrt,
  exp,
  log,
  sin,
  cos,
  sin_turns,
  cos_turns,
  saturate,  ///< Clamps to [0, 1].
  ease,      ///< Saturates, then 3a² − 2a³.
  // Of a and b.
  add,
  subtract,
  multiply,
  divide,
  modulo,  ///< Floored: the result has the sign of b.
  power,
  min,
  max,
  less,  ///< Comparisons give 1 or 0.
  less_equal,
  equal,
  atan2,
  // Of a, b and c.
  multiply_add,  ///< a·b + c, rounded twice.
  mix,           ///< a + (b − a)·c; exactly a at 0 and b at 1.
  select,        ///< b where a is not 0, otherwise c.
};

/// `out` may be one of the operands.
void pointwise(Simd simd, Math math, std::span<const View> operands, MutableView out, int width,
               int height);

struct Extremes {
  float low = 0;
  float high = 0;
  bool finite = true;  ///< If not, `low` and `high` mean nothing.
};

Extremes find_extremes(Simd simd, View values, int width, int height);

}  // namespace texkiln
