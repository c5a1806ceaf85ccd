// Reading a plane between its pixels, at any position.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "base/plane.h"
#include "kernels/block.h"
#include "kernels/four_taps.h"
#include "texkiln/image.h"

namespace texkiln {

/// Along each of a plane's axes, the pixel index is map(position) + rest_scale · rest.
struct PlaneLookup {
  std::array<Affine, 2> maps;
  std::array<double, 2> rest_scales{};
  Filter filter = Filter::linear;
};

/// Copies a rectangle of a plane that has no edge.
using RectReader = std::function<void(const Rect&, MutableView)>;

/// The pixels that a lookup is done for.
struct LookupBlock {
  Block block;
  std::array<View, 2> rests;  ///< Empty where there is none. Either may be `out`.
  MutableView out;
  Simd simd = Simd::scalar;
};

/// Gives NaN where the position is not finite, or more than 2^52 pixels out.
void interpolate(const PlaneLookup& lookup, const LookupBlock& pixels, const RectReader& read,
                 std::vector<float>& scratch);

/// Copies a rectangle that may lie outside the plane. An axis with a period above 0 repeats after
/// that many pixels, and any other holds its edge.
void read_plane(View plane, std::array<int, 2> size, std::array<int, 2> periods, const Rect& rect,
                MutableView out);

inline void read_plane(const Plane& plane, std::array<int, 2> periods, const Rect& rect,
                       MutableView out) {
  read_plane({plane.row(0), plane.width}, {plane.width, plane.height}, periods, rect, out);
}

}  // namespace texkiln
