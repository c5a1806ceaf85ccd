#include "kernels/far_copy.h"

#include <hwy/cache_control.h>

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/far_copy.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

void copy_past_cache(View from, MutableView to, int width, int height) {
  constexpr int kLine = 64 / sizeof(float);
  for (int y = 0; y < height; ++y) {
    const float* in = from.row(y);
    float* out = to.row(y);
    const auto into_line = reinterpret_cast<std::uintptr_t>(out) / sizeof(float) % kLine;
    const int first = std::min(width, (kLine - static_cast<int>(into_line)) % kLine);
    const int last = first + (width - first) / kLine * kLine;
    std::copy(in, in + first, out);
    for (int x = first; x < last; x += kLanes) hn::Stream(load(in + x), kFloats, out + x);
    std::copy(in + last, in + width, out + last);
  }
  hwy::FlushStream();
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void texkiln::copy_past_cache(Simd simd, View from, MutableView to, int width, int height) {
  TEXKILN_DISPATCH(simd, copy_past_cache)(from, to, width, height);
}
#endif
