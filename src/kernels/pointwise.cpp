#include "kernels/pointwise.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pointwise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

struct Operands {
  View a, b, c;
  MutableView out;
  int width, height;
};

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

/// Each operation is a function of its own, so that a profile names it.
template <Math M>
HWY_NOINLINE void apply_to_block(const Operands& operands) {
  auto [a, b, c, out, width, height] = operands;
  for (int y = 0; y < height; ++y) {
    for (std::ptrdiff_t x = 0; x < width; x += kLanes) {
      store(apply<M>(load(a.origin + x), load(b.origin + x), load(c.origin + x)), out.origin + x);
    }
    a = a.moved(0, 1);
    b = b.moved(0, 1);
    c = c.moved(0, 1);
    out = out.moved(0, 1);
  }
}

template <std::size_t... M>
constexpr auto table_of(std::index_sequence<M...> /*maths*/) {
  return std::array{&apply_to_block<static_cast<Math>(M)>...};
}

HWY_INLINE void run(Math math, const Operands& operands) {
  static constexpr auto kTable =
      table_of(std::make_index_sequence<static_cast<std::size_t>(Math::select) + 1>());
  kTable[static_cast<std::size_t>(math)](operands);
}

}  // namespace

void pointwise(Math math, const View* operands, int count, MutableView out, int width, int height) {
  run(math, {operands[0], operands[count > 1 ? 1 : 0], operands[count - 1], out, width, height});
}

void pointwise_run(std::span<const FusedStep> steps, int width, int height, int strip_rows) {
  for (int top = 0; top < height; top += strip_rows) {
    for (const FusedStep& step : steps) {
      const auto& [a, b, c] = step.operands;
      run(step.math, {a.moved(top * step.advance[0], 0), b.moved(top * step.advance[1], 0),
                      c.moved(top * step.advance[2], 0), step.out.moved(top * step.advance[3], 0),
                      width, std::min(strip_rows, height - top)});
    }
  }
}

Extremes find_extremes(View values, int width, int height) {
  // Lanes past the last pixel borrow the first one's value.
  const Floats first = splat(*values.origin);
  const int whole = width / kLanes * kLanes;
  const Mask tail = hn::FirstN(kFloats, width - whole);
  Floats low = first;
  Floats high = first;
  Bits spoiled = hn::Zero(kBits);
  const auto take = [&](Floats value) HWY_ATTR {
    low = hn::Min(low, value);
    high = hn::Max(high, value);
    spoiled = spoiled | bits_of(value * splat(0));  // ±0 unless the value is NaN or infinite.
  };
  for (int y = 0; y < height; ++y) {
    const float* row = values.row(y);
    for (int x = 0; x < whole; x += kLanes) take(load(row + x));
    if (whole < width) take(choose(tail, load(row + whole), first));
  }
  if (any(hn::IsNaN(from_bits(spoiled)))) return {0, 0, false};
  // Adding 0 makes the sign of a zero independent of the order of comparison.
  return {hn::GetLane(hn::MinOfLanes(kFloats, low)) + 0.0F,
          hn::GetLane(hn::MaxOfLanes(kFloats, high)) + 0.0F, true};
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace texkiln {

void pointwise(Simd simd, Math math, std::span<const View> operands, MutableView out, int width,
               int height) {
  const auto kernel = TEXKILN_DISPATCH(simd, pointwise);
  kernel(math, operands.data(), static_cast<int>(operands.size()), out, width, height);
}

void pointwise_run(Simd simd, std::span<const FusedStep> steps, int width, int height,
                   int strip_rows) {
  TEXKILN_DISPATCH(simd, pointwise_run)(steps, width, height, strip_rows);
}

Extremes find_extremes(Simd simd, View values, int width, int height) {
  return TEXKILN_DISPATCH(simd, find_extremes)(values, width, height);
}

}  // namespace texkiln
#endif
