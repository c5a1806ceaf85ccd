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

/// Each tap serves a vector of several rows.
template <int Rows>
HWY_INLINE void open_sky_at(View in, MutableView out, const HorizonTap* taps, int count) {
  Floats center[Rows];
  Floats tangent[Rows];
  Floats hidden[Rows];
  Floats all_rises[Rows];  // Carries a NaN, which Max may drop.
  TEXKILN_UNROLL
  for (int r = 0; r < Rows; ++r) {
    center[r] = load(in.row(r));
    tangent[r] = hidden[r] = all_rises[r] = splat(0);
  }
  float directions = 0;
  for (const HorizonTap* tap = taps; tap != taps + count; ++tap) {
    const View there = in.moved(tap->dx, tap->dy);
    TEXKILN_UNROLL
    for (int r = 0; r < Rows; ++r) {
      const Floats rise = (load(there.row(r)) - center[r]) * splat(tap->per_distance);
      tangent[r] = hn::Max(tangent[r], rise);
      all_rises[r] += rise;
    }
    if (!tap->ends_direction) continue;
    TEXKILN_UNROLL
    for (int r = 0; r < Rows; ++r) {
      const Floats steepest = hn::Min(tangent[r], splat(1e9F));
      hidden[r] += steepest / hn::Sqrt(splat(1) + steepest * steepest);
      tangent[r] = splat(0);
    }
    ++directions;
  }
  TEXKILN_UNROLL
  for (int r = 0; r < Rows; ++r)
    store(splat(1) - hidden[r] / splat(directions) + all_rises[r] * splat(0), out.row(r));
}

void open_sky(const Stencil stencil, const HorizonTap* taps, int count) {
  constexpr int kRows = 4;
  for (int y = 0; y < stencil.height;) {
    const bool has_rows = y + kRows <= stencil.height;
    for (int x = 0; x < stencil.width; x += kLanes) {
      if (has_rows) {
        open_sky_at<kRows>(stencil.in.moved(x, y), stencil.out.moved(x, y), taps, count);
      } else {
        open_sky_at<1>(stencil.in.moved(x, y), stencil.out.moved(x, y), taps, count);
      }
    }
    y += has_rows ? kRows : 1;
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
