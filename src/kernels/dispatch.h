// Picks one target's copy of a kernel. The target is an argument, not global state, so two bakes in
// one process can differ. A kernel file has this shape:
//
//   #undef HWY_TARGET_INCLUDE
//   #define HWY_TARGET_INCLUDE "kernels/example.cpp"
//   #include <hwy/foreach_target.h>
//   ...
//   HWY_BEFORE_NAMESPACE();
//   namespace texkiln::HWY_NAMESPACE { void example(Arguments) { ... } }
//   HWY_AFTER_NAMESPACE();
//
//   #if HWY_ONCE
//   void texkiln::example(Simd simd, Arguments a) { TEXKILN_DISPATCH(simd, example)(a); }
//   #endif
#pragma once

#include <array>
#include <cstddef>

#include "kernels/simd.h"

#define TEXKILN_DISPATCH(simd, function)                                                   \
  (std::array<decltype(HWY_CHOOSE_FALLBACK(function)), 5>{                                 \
      HWY_CHOOSE_FALLBACK(function), HWY_CHOOSE_SSE4(function), HWY_CHOOSE_AVX2(function), \
      HWY_CHOOSE_AVX3(function), HWY_CHOOSE_NEON(function)}[static_cast<std::size_t>(simd)])
