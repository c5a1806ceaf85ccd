// Each operation of pointwise.h, on one vector.
#if defined(TEXKILN_KERNELS_ARITHMETIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXKILN_KERNELS_ARITHMETIC_INL_H
#undef TEXKILN_KERNELS_ARITHMETIC_INL_H
#else
#define TEXKILN_KERNELS_ARITHMETIC_INL_H
#endif

#include "kernels/math-inl.h"
#include "kernels/pointwise.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

/// 1 or 0, unless an operand is NaN.
HWY_INLINE Floats truth(Mask holds, Floats a, Floats b) {
  return choose(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), splat(kNaN),
                hn::IfThenElseZero(holds, splat(1)));
}

HWY_INLINE Floats modulo(Floats a, Floats b) {
  Floats rest = a - b * floor(a / b);
  // The quotient may have been rounded across a whole number.
  rest = choose(rest * hn::CopySignToAbs(splat(1), b) < splat(0), rest + b, rest);
  return hn::IfThenZeroElse(hn::Abs(rest) >= hn::Abs(b), rest);
}

template <Math M>
HWY_INLINE Floats apply(Floats a, Floats b, Floats c) {
  // clang-format off
  switch (M) {
    case Math::copy:         return a;
    case Math::negate:       return hn::Neg(a);
    case Math::abs:          return hn::Abs(a);
    case Math::floor:        return floor(a);
    case Math::fract:        return clamp(a - floor(a), 0, 1 - 0x1p-24F);
    case Math::sqrt:         return hn::Sqrt(a);
    case Math::exp:          return exp(a);
    case Math::log:          return log(a);
    case Math::sin:          return sin_turns(to_turns(a));
    case Math::cos:          return cos_turns(to_turns(a));
    case Math::sin_turns:    return sin_turns(a);
    case Math::cos_turns:    return cos_turns(a);
    case Math::saturate:     return clamp(a, 0, 1);
    case Math::ease:         a = clamp(a, 0, 1); return a * a * (splat(3) - (a + a));
    case Math::add:          return a + b;
    case Math::subtract:     return a - b;
    case Math::multiply:     return a * b;
    case Math::divide:       return a / b;
    case Math::modulo:       return modulo(a, b);
    case Math::power:        return pow(a, b);
    case Math::min:          return minimum(a, b);
    case Math::max:          return maximum(a, b);
    case Math::less:         return truth(a < b, a, b);
    case Math::less_equal:   return truth(a <= b, a, b);
    case Math::equal:        return truth(a == b, a, b);
    case Math::atan2:        return atan2(a, b);
    case Math::multiply_add: return a * b + c;
    case Math::mix:          return choose(c == splat(0), a, choose(c == splat(1), b, a + (b - a) * c));
    case Math::select:       return choose(hn::IsNaN(a), a, choose(a == splat(0), c, b));
  }
  // clang-format on
  return a;
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
