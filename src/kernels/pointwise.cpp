#include "kernels/pointwise.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pointwise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/arithmetic-inl.h"
#include "kernels/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

struct Operands {
  View a, b, c;
  MutableView out;
  int width, height;
};

/// Each operation is a function of its own, so that a profile names it.
template <Math M>
HWY_NOINLINE void apply_to_block(const Operands o) {
  for (int y = 0; y < o.height; ++y) {
    const float* a = o.a.row(y);
    const float* b = o.b.row(y);
    const float* c = o.c.row(y);
    float* out = o.out.row(y);
    for (int x = 0; x < o.width; x += kLanes) {
      store(apply<M>(load(a + x), load(b + x), load(c + x)), out + x);
    }
  }
}

template <Math M = Math::copy>
void run(Math math, const Operands& operands) {
  if (math == M) return apply_to_block<M>(operands);
  if constexpr (M != Math::select) run<static_cast<Math>(static_cast<int>(M) + 1)>(math, operands);
}

}  // namespace

void pointwise(Math math, const View* operands, int count, MutableView out, int width, int height) {
  run(math, {operands[0], operands[count > 1 ? 1 : 0], operands[count - 1], out, width, height});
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

Extremes find_extremes(Simd simd, View values, int width, int height) {
  return TEXKILN_DISPATCH(simd, find_extremes)(values, width, height);
}

}  // namespace texkiln
#endif
