// The distance to a set of line segments, which may close round an inside.
#pragma once

#include <vector>

#include "base/plane.h"
#include "kernels/simd.h"

namespace texkiln {

/// From (x, y) to (end_x, end_y). Segments that join have the very same floats at the joint.
struct Segment {
  float x = 0;
  float y = 0;
  float end_x = 0;
  float end_y = 0;
  bool bounds = false;  ///< It is part of a closed line, and so counts towards what is inside.
};
using Outline = std::vector<Segment>;

struct OutlinePoints {
  View x;
  View y;
  MutableView out;  ///< May be either of those.
  int width = 0;
  int height = 0;
};

/// Negative where the closed lines wind round the point any number of times but 0.
void outline_distance(Simd simd, const Outline& outline, const OutlinePoints& points);

}  // namespace texkiln
