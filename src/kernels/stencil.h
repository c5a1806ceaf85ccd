// Kernels that read a pixel's neighbours. The input must be valid as far out as they reach, and
// must not be the output.
#pragma once

#include <span>

#include "base/plane.h"
#include "kernels/simd.h"

namespace texkiln {

struct Stencil {
  View in;
  MutableView out;
  int width = 0;
  int height = 0;
};

/// A symmetric filter along one axis. `weights[k]` is for both neighbours k + 1 pixels away, and
/// the centre takes what is left, so a flat input comes through exactly. `step` is the distance in
/// memory between neighbours: 1, or the input's stride.
void convolve(Simd simd, const Stencil& stencil, std::span<const float> weights,
              std::ptrdiff_t step);

struct HorizonTap {
  int dx = 0;
  int dy = 0;
  float per_distance = 0;  ///< 1 / its distance in world units, times any exaggeration.
  bool ends_direction = false;
};

/// The mean over directions of 1 − sin(elevation of the highest tap), a tap below counting as
/// level.
void open_sky(Simd simd, const Stencil& stencil, std::span<const HorizonTap> taps);

}  // namespace texkiln
