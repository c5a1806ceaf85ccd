// Elementary functions on vectors of floats, defined for every input and the same on every target.
// Each reduces its argument to a short interval and sums a Taylor series there; the tests hold them
// to the error bounds given here. NaN in gives NaN out.
#if defined(TEXKILN_KERNELS_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXKILN_KERNELS_MATH_INL_H
#undef TEXKILN_KERNELS_MATH_INL_H
#else
#define TEXKILN_KERNELS_MATH_INL_H
#endif

#include <limits>

#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

inline constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kPi = 3.14159265358979F;
// ln 2 in two parts; the first has so few bits that its whole multiples are exact.
inline constexpr float kLn2High = 0.693359375F;
inline constexpr float kLn2Low = -2.12194440e-4F;

/// c0 + c1·x + c2·x² + ..., by Horner's rule.
template <class... Rest>
HWY_INLINE Floats polynomial(Floats x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return splat(first);
  } else {
    return splat(first) + x * polynomial(x, rest...);
  }
}

HWY_INLINE Floats minimum(Floats a, Floats b) { return choose(hn::Or(a < b, hn::IsNaN(a)), a, b); }
HWY_INLINE Floats maximum(Floats a, Floats b) { return choose(hn::Or(a > b, hn::IsNaN(a)), a, b); }

HWY_INLINE Floats clamp(Floats x, float low, float high) {
  return choose(x <= splat(low), splat(low), choose(x > splat(high), splat(high), x));
}

/// Never -0, on which the targets disagree.
HWY_INLINE Floats floor(Floats x) { return hn::Floor(x) + splat(0); }

/// Reflects an angle within half a turn of 0 into the quarter turns either side, where the series
/// converges fast.
HWY_INLINE Floats sine_of_reduced(Floats turns) {
  const Floats half = hn::CopySignToAbs(splat(0.5F), turns);
  const Floats t = choose(hn::Abs(turns) > splat(0.25F), half - turns, turns);
  const Floats sine = t * polynomial(t * t, 6.28318531F, -41.3417022F, 81.6052493F, -76.7058598F,
                                     42.0586939F, -15.0946426F, 3.81995258F);
  return clamp(sine, -1, 1);
}

/// Of an angle in turns. Within 2.5e-7, up to 2^23 turns.
HWY_INLINE Floats sin_turns(Floats turns) {
  return sine_of_reduced(turns - floor(turns + splat(0.5F)));
}

HWY_INLINE Floats cos_turns(Floats turns) {
  return sine_of_reduced(splat(0.25F) - hn::Abs(turns - floor(turns + splat(0.5F))));
}

/// Radians as turns within half a turn of 0. 2π is taken off in three parts, of which the first two
/// have exact multiples up to 4096 turns; further out the error grows as the float's spacing does.
HWY_INLINE Floats to_turns(Floats radians) {
  const Floats per_radian = splat(0.159154943F);
  const Floats whole = floor(radians * per_radian + splat(0.5F));
  const Floats rest = radians - whole * splat(6.28125F) - whole * splat(0x1.fb4p-10F) -
                      whole * splat(3.01991598e-7F);
  return rest * per_radian;
}

/// Within 2e-7 of the result, relatively, while that is a normal float.
HWY_INLINE Floats exp(Floats x) {
  x = clamp(x, -104, 89);
  const Floats twos = floor(x * splat(1.44269504F) + splat(0.5F));
  const Floats rest = x - twos * splat(kLn2High) - twos * splat(kLn2Low);
  const Floats series = polynomial(rest, 1.0F, 1.0F, 1.0F / 2, 1.0F / 6, 1.0F / 24, 1.0F / 120,
                                   1.0F / 720, 1.0F / 5040);
  // In two steps, since 2^twos alone may be out of range.
  const Floats half = floor(twos * splat(0.5F));
  return series * from_bits(hn::ShiftLeft<23>(to_integer(half) + splat_bits(127))) *
         from_bits(hn::ShiftLeft<23>(to_integer(twos - half) + splat_bits(127)));
}

/// The logarithm of a positive, normal, finite x.
HWY_INLINE Floats log_of_normal(Floats x) {
  // x = mantissa · 2^twos, with the mantissa between √½ and √2.
  const Bits twos =
      hn::BitCast(kBits, hn::ShiftRight<23>(as_signed(bits_of(x) - bits_of(splat(0.707106781F)))));
  const Floats mantissa = from_bits(bits_of(x) - hn::ShiftLeft<23>(twos));
  const Floats s = (mantissa - splat(1)) / (mantissa + splat(1));
  const Floats series = s * polynomial(s * s, 2.0F, 2.0F / 3, 2.0F / 5, 2.0F / 7, 2.0F / 9);
  return to_float(twos) * splat(kLn2High) + (series + to_float(twos) * splat(kLn2Low));
}

/// Within 3e-7 of the result, relatively.
HWY_INLINE Floats log(Floats x) {
  const Mask tiny = x < splat(std::numeric_limits<float>::min());
  const Floats result = log_of_normal(choose(tiny, x * splat(0x1p24F), x)) -
                        hn::IfThenElseZero(tiny, splat(16.6355323F));
  const Floats special =
      choose(x == splat(0), splat(-kInfinity), choose(x < splat(0), splat(kNaN), x));
  return choose(hn::And(x > splat(0), x < splat(kInfinity)), result, special);
}

/// Within 3e-7·(1 + |ln result|), relatively. A negative base needs a whole exponent.
HWY_INLINE Floats pow(Floats base, Floats exponent) {
  const Floats size = exp(exponent * log(hn::Abs(base)));
  const Floats half = exponent * splat(0.5F);
  const Floats of_negative = choose(exponent == floor(exponent),
                                    choose(half == floor(half), size, hn::Neg(size)), splat(kNaN));
  const Floats result = choose(base < splat(0), of_negative, size);
  return choose(hn::AndNot(hn::IsNaN(base), exponent == splat(0)), splat(1), result);
}

/// Within 5e-7. Zeros of either sign count as +0, and atan2(0, 0) is 0.
HWY_INLINE Floats atan2(Floats y, Floats x) {
  const Floats across = hn::Abs(x);
  const Floats up = hn::Abs(y);
  const Mask steep = up > across;
  const Floats ratio = choose(up == across, hn::IfThenElseZero(up > splat(0), splat(1)),
                              choose(steep, across, up) / choose(steep, up, across));
  // Above tan(π/8), measure from the diagonal.
  const Mask diagonal = ratio > splat(0.414213562F);
  const Floats t = choose(diagonal, (ratio - splat(1)) / (ratio + splat(1)), ratio);
  Floats angle = t * polynomial(t * t, 1.0F, -1.0F / 3, 1.0F / 5, -1.0F / 7, 1.0F / 9, -1.0F / 11,
                                1.0F / 13, -1.0F / 15) +
                 hn::IfThenElseZero(diagonal, splat(kPi / 4));
  angle = choose(steep, splat(kPi / 2) - angle, angle);
  angle = choose(x < splat(0), splat(kPi) - angle, angle);
  return choose(y < splat(0), hn::Neg(angle), angle);
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
