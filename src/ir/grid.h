// Where pixels lie in the world.
#pragma once

#include <cstdint>

#include "base/hash.h"

namespace texkiln {

struct GridAxis {
  double origin = 0;
  double length = 0;  ///< `steps` pixels cover this many world units.
  std::int64_t steps = 1;
  double offset = 0;        ///< Where a pixel is sampled: 0.5 at its centre, 0 at a vertex.
  std::int64_t across = 1;  ///< Steps from one side of the canvas to the other.
  std::int64_t pixels = 1;  ///< Pixels on the canvas: `across`, or one more on a vertex grid.
  bool wraps = false;

  /// From the absolute index alone, and defined far outside the canvas.
  [[nodiscard]] double position(std::int64_t index) const {
    return origin + length * (static_cast<double>(index) + offset) / static_cast<double>(steps);
  }
  [[nodiscard]] double pitch() const { return length / static_cast<double>(steps); }
  /// World units from one side of the canvas to the other: the period, if the axis wraps.
  [[nodiscard]] double span() const {
    return across == steps ? length
                           : length * static_cast<double>(across) / static_cast<double>(steps);
  }

  /// Pixel i becomes the `n` pixels from i·n, spread evenly over it.
  [[nodiscard]] GridAxis refined(int n) const {
    // Each wide blur inside another multiplies both `length` and `steps`, so the two could
    // overflow.
    const bool fits = steps <= INT64_MAX / n;
    return {origin,
            fits ? length : length / n,
            fits ? steps * n : steps,
            (offset - 0.5) * n + 0.5,
            across * n,
            pixels * n,
            wraps};
  }
  /// The canvas cut into `n` equal cells, sampled at their centres.
  [[nodiscard]] GridAxis divided(std::int64_t n) const {
    return {origin, span(), n, 0.5, n, n, wraps};
  }
  /// Pixels `factor` times as large, or a little less where a whole number must fill a period.
  [[nodiscard]] GridAxis coarsened(int factor) const {
    if (factor == 1) return *this;
    const std::int64_t n = (across + factor - 1) / factor;
    return wraps ? divided(n) : GridAxis{origin, length * factor, steps, 0.5, n, n, false};
  }

  [[nodiscard]] Digest digest() const {
    return digest_of(origin, length, steps, offset, across, pixels, wraps);
  }
};

struct Grid {
  GridAxis x;
  GridAxis y;
  GridAxis z;  ///< Of no length unless the canvas is a volume.
  double w = 0;

  [[nodiscard]] Grid refined(int n) const { return {x.refined(n), y.refined(n), z, w}; }
  [[nodiscard]] Grid coarsened(int n) const { return {x.coarsened(n), y.coarsened(n), z, w}; }
  [[nodiscard]] Digest digest() const { return digest_of(x.digest(), y.digest(), z.digest(), w); }
};

}  // namespace texkiln
