// A block is halved again and again, and each part keeps only the segments that can matter to it.
// The least distance and the winding number do not depend on which others are left out.
#include "kernels/outline.h"

#include <algorithm>
#include <cmath>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/outline.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/math-inl.h"
#include "kernels/pointwise.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

struct Candidate {
  float x, y, run, rise, end_y;
  float per_length_squared;
  bool near;   ///< It may be the nearest to some point.
  bool winds;  ///< It may cross a ray from some point to the right.
};

struct Part {
  int left, top, width, height;
};

void measure(std::span<const Candidate> candidates, const OutlinePoints& points, const Part& part) {
  for (int y = part.top; y < part.top + part.height; ++y) {
    for (int x = part.left; x < part.left + part.width; x += kLanes) {
      const Floats px = load(points.x.row(y) + x);
      const Floats py = load(points.y.row(y) + x);
      Floats least = splat(0x1p126F);
      Floats winding = splat(0);
      for (const Candidate& c : candidates) {
        const Floats dx = px - splat(c.x);
        const Floats dy = py - splat(c.y);
        if (c.near) {
          const Floats along =
              clamp((dx * splat(c.run) + dy * splat(c.rise)) * splat(c.per_length_squared), 0, 1);
          const Floats ex = dx - along * splat(c.run);
          const Floats ey = dy - along * splat(c.rise);
          const Floats squared = ex * ex + ey * ey;
          least = choose(squared < least, squared, least);
        }
        if (c.winds) {
          const Mask level = hn::Xor(splat(c.y) <= py, splat(c.end_y) <= py);
          const Floats way = splat(c.rise > 0 ? 1 : -1);
          const Mask to_the_right = (dy * splat(c.run) - dx * splat(c.rise)) * way > splat(0);
          winding += hn::IfThenElseZero(hn::And(level, to_the_right), way);
        }
      }
      const Floats distance = hn::Sqrt(least) + (px + py) * splat(0);  // NaN stays NaN.
      store(choose(winding == splat(0), distance, hn::Neg(distance)), points.out.row(y) + x);
    }
  }
}

/// `all` ends with this part's candidates, from `first`. Those of its halves are put behind them.
void divide(Simd simd, std::vector<Candidate>& all, std::size_t first, const OutlinePoints& points,
            const Part& part) {
  constexpr std::size_t kFew = 6;
  const std::size_t end = all.size();
  const auto extremes = [&](View view) {
    return texkiln::find_extremes(simd, view.moved(part.left, part.top), part.width, part.height);
  };
  const Extremes xs = end - first > kFew ? extremes(points.x) : Extremes{.finite = false};
  const Extremes ys = xs.finite ? extremes(points.y) : xs;
  if (!ys.finite) return measure(std::span(all).subspan(first), points, part);

  const double middle_x = 0.5 * xs.low + 0.5 * xs.high;
  const double middle_y = 0.5 * ys.low + 0.5 * ys.high;
  const auto from_middle = [&](const Candidate& c) {
    const double dx = middle_x - c.x;
    const double dy = middle_y - c.y;
    const double along = std::clamp((dx * c.run + dy * c.rise) * c.per_length_squared, 0.0, 1.0);
    return std::sqrt((dx - along * c.run) * (dx - along * c.run) +
                     (dy - along * c.rise) * (dy - along * c.rise));
  };
  double nearest = 0x1p200;
  for (std::size_t i = first; i < end; ++i) {
    if (all[i].near) nearest = std::min(nearest, from_middle(all[i]));
  }
  const double width = static_cast<double>(xs.high) - xs.low;
  const double height = static_cast<double>(ys.high) - ys.low;
  const double reach = nearest + std::sqrt(width * width + height * height);
  for (std::size_t i = first; i < end; ++i) {
    Candidate c = all[i];
    // Far more than floats can be off by, at the size of these numbers.
    const double slack = 1e-5 * (reach + std::abs(c.run) + std::abs(c.rise));
    c.near = c.near && from_middle(c) <= reach + slack;
    c.winds = c.winds && std::min(c.y, c.end_y) <= ys.high && std::max(c.y, c.end_y) > ys.low;
    if (c.near || c.winds) all.push_back(c);
  }

  Part half = part;
  if (part.width > kRowPadding && part.width >= part.height) {
    half.width = padded_width(part.width / 2);
    divide(simd, all, end, points, half);
    divide(simd, all, end, points,
           {part.left + half.width, part.top, part.width - half.width, part.height});
  } else if (part.height > 8) {
    half.height /= 2;
    divide(simd, all, end, points, half);
    divide(simd, all, end, points,
           {part.left, part.top + half.height, part.width, part.height - half.height});
  } else {
    measure(std::span(all).subspan(end), points, part);
  }
  all.resize(end);
}

}  // namespace

void outline_distance(Simd simd, const Outline& outline, const OutlinePoints& points) {
  std::vector<Candidate> all;
  all.reserve(2 * outline.size());
  for (const Segment& segment : outline) {
    const float run = segment.end_x - segment.x;
    const float rise = segment.end_y - segment.y;
    const float squared = run * run + rise * rise;
    all.push_back({segment.x, segment.y, run, rise, segment.end_y,
                   squared > 1e-37F ? 1 / squared : 0, true, segment.bounds});
  }
  divide(simd, all, 0, points, {0, 0, points.width, points.height});
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void texkiln::outline_distance(Simd simd, const Outline& outline, const OutlinePoints& points) {
  TEXKILN_DISPATCH(simd, outline_distance)(simd, outline, points);
}
#endif
