#include "kernels/four_taps.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/four_taps.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

/// As differences from the pixel itself, so that a flat plane comes through exactly.
HWY_INLINE Floats blend(const Floats (&weights)[3], Floats before, Floats at, Floats after,
                        Floats beyond) {
  const Floats change =
      weights[0] * (before - at) + weights[1] * (after - at) + weights[2] * (beyond - at);
  return choose(weights[1] == splat(0), at, at + change);
}

HWY_INLINE void weigh(Filter filter, Floats t, Floats (&weights)[3]) {
  const Floats s = splat(1) - t;
  weights[0] = weights[2] = splat(0);
  weights[1] = filter == Filter::linear ? t : splat(0);
  if (filter == Filter::cubic) {  // Catmull and Rom's.
    weights[0] = splat(-0.5F) * t * s * s;
    weights[1] = t * (splat(0.5F) + t * (splat(2) - splat(1.5F) * t));
    weights[2] = splat(-0.5F) * t * t * s;
  } else if (filter == Filter::spline) {
    weights[0] = s * s * s / splat(6);
    weights[1] = (splat(1) + splat(3) * t * (splat(1) + t * s)) / splat(6);
    weights[2] = t * t * t / splat(6);
  }
}

}  // namespace

void find_taps(Filter filter, int count, double* positions, const std::array<float*, 3> weights) {
  const hn::ScalableTag<double> wide;
  const hn::Rebind<float, decltype(wide)> narrow;
  // Rounding to 2^-20 of a pixel puts a position that was meant to be on a pixel exactly on it.
  const auto nudge = hn::Set(wide, filter == Filter::nearest ? 0.5 + 0x1p-21 : 0x1p-21);
  for (int i = 0; i < (count + kLanes - 1) / kLanes * kLanes;
       i += static_cast<int>(hn::Lanes(wide))) {
    const auto given = hn::LoadU(wide, positions + i);
    const auto position =
        hn::IfThenElse(hn::Abs(given) < hn::Set(wide, 0x1p52), given + nudge, hn::NaN(wide));
    const auto pixel = hn::Floor(position);
    hn::StoreU(pixel, wide, positions + i);
    hn::StoreU(hn::DemoteTo(narrow, hn::Floor((position - pixel) * hn::Set(wide, 0x1p20))), narrow,
               weights[0] + i);
  }
  for (int i = 0; i < count; i += kLanes) {
    const Floats t = load(weights[0] + i) * splat(0x1p-20F);
    Floats own[3];
    weigh(filter, t, own);
    for (int k = 0; k < 3; ++k) store(choose(hn::IsNaN(t), t, own[k]), weights[k] + i);
  }
}

void blend_along(const float* source, const std::int32_t* places, const TapWeights weights,
                 int count, float* out) {
  // Copying each pixel's four side by side, and then parting them, is faster than four gathers.
  constexpr int kBatch = 64;
  float fours[4 * kBatch];
  for (int first = 0; first < count; first += kBatch) {
    const int batch = HWY_MIN(kBatch, count - first);
    for (int i = 0; i < batch; ++i)
      std::memcpy(fours + 4 * i, source + places[first + i] - 1, 4 * sizeof(float));
    for (int i = batch; i % kLanes != 0; ++i) std::memset(fours + 4 * i, 0, 4 * sizeof(float));
    for (int i = 0, at = first; i < batch; i += kLanes, at += kLanes) {
      Floats taps[4];
      hn::LoadInterleaved4(kFloats, fours + 4 * i, taps[0], taps[1], taps[2], taps[3]);
      const Floats own[3] = {load(weights[0] + at), load(weights[1] + at), load(weights[2] + at)};
      store(blend(own, taps[0], taps[1], taps[2], taps[3]), out + at);
    }
  }
}

void blend_across(const std::array<const float*, 4> rows, const TapWeights weights, bool is_even,
                  int count, float* out) {
  for (int i = 0; i < count; i += kLanes) {
    Floats own[3];
    TEXKILN_UNROLL
    for (int k = 0; k < 3; ++k) own[k] = is_even ? splat(*weights[k]) : load(weights[k] + i);
    store(blend(own, load(rows[0] + i), load(rows[1] + i), load(rows[2] + i), load(rows[3] + i)),
          out + i);
  }
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace texkiln {

void find_taps(Simd simd, Filter filter, int count, double* positions,
               const std::array<float*, 3>& weights) {
  TEXKILN_DISPATCH(simd, find_taps)(filter, count, positions, weights);
}

void blend_along(Simd simd, const float* source, const std::int32_t* places,
                 const TapWeights& weights, int count, float* out) {
  TEXKILN_DISPATCH(simd, blend_along)(source, places, weights, count, out);
}

void blend_across(Simd simd, const std::array<const float*, 4>& rows, const TapWeights& weights,
                  bool is_even, int count, float* out) {
  TEXKILN_DISPATCH(simd, blend_across)(rows, weights, is_even, count, out);
}

}  // namespace texkiln
#endif
