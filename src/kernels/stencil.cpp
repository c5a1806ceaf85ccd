#include "kernels/stencil.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/stencil.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

void convolve(const Stencil stencil, const float* weights, int count, std::ptrdiff_t step) {
  for (int y = 0; y < stencil.height; ++y) {
    for (int x = 0; x < stencil.width; x += kLanes) {
      const float* in = stencil.in.row(y) + x;
      const Floats center = load(in);
      const Floats twice = center + center;
      Floats change = splat(0);
      for (int k = count; k > 0; --k) {
        change += splat(weights[k - 1]) * (load(in - k * step) + load(in + k * step) - twice);
      }
      store(center + change, stencil.out.row(y) + x);
    }
  }
}

void open_sky(const Stencil stencil, const HorizonTap* taps, int count) {
  for (int y = 0; y < stencil.height; ++y) {
    for (int x = 0; x < stencil.width; x += kLanes) {
      const View in = stencil.in.moved(x, y);
      const Floats center = load(in.origin);
      Floats tangent = splat(0);
      Floats hidden = splat(0);
      Floats all_rises = splat(0);  // Carries a NaN, which Max may drop.
      float directions = 0;
      for (const HorizonTap* tap = taps; tap != taps + count; ++tap) {
        const Floats rise = (load(in.row(tap->dy) + tap->dx) - center) * splat(tap->per_distance);
        tangent = hn::Max(tangent, rise);
        all_rises += rise;
        if (tap->ends_direction) {
          tangent = hn::Min(tangent, splat(1e9F));
          hidden += tangent / hn::Sqrt(splat(1) + tangent * tangent);
          tangent = splat(0);
          ++directions;
        }
      }
      store(splat(1) - hidden / splat(directions) + all_rises * splat(0), stencil.out.row(y) + x);
    }
  }
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace texkiln {

void convolve(Simd simd, const Stencil& stencil, std::span<const float> weights,
              std::ptrdiff_t step) {
  TEXKILN_DISPATCH(simd, convolve)(stencil, weights.data(), static_cast<int>(weights.size()), step);
}

void open_sky(Simd simd, const Stencil& stencil, std::span<const HorizonTap> taps) {
  TEXKILN_DISPATCH(simd, open_sky)(stencil, taps.data(), static_cast<int>(taps.size()));
}

}  // namespace texkiln
#endif
