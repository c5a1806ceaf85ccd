#include "raster/interpolate.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace texkiln {
namespace {

/// Where a position falls along one axis, and the weights of the pixels at -1, +1 and +2 from it.
struct Footprint {
  std::int64_t pixel = 0;
  std::array<float, 3> weights{};
  bool valid = false;

  /// As differences from the pixel itself, so that a flat plane comes through exactly.
  [[nodiscard]] float blend(float before, float at, float after, float beyond) const {
    if (weights[1] == 0) return at;
    return at +
           (weights[0] * (before - at) + weights[1] * (after - at) + weights[2] * (beyond - at));
  }
};

Footprint footprint_at(double index, Filter filter) {
  if (!(std::abs(index) < 0x1p52)) return {};
  // Rounding to 2^-20 of a pixel puts a position that was meant to be on a pixel exactly on it.
  index += filter == Filter::nearest ? 0.5 + 0x1p-21 : 0x1p-21;
  auto pixel = static_cast<std::int64_t>(index);
  if (static_cast<double>(pixel) > index) --pixel;
  const float t =
      static_cast<float>(static_cast<int>((index - static_cast<double>(pixel)) * 0x1p20)) *
      0x1p-20F;
  const float s = 1 - t;
  switch (filter) {
    case Filter::linear:
      return {pixel, {0, t, 0}, true};
    case Filter::cubic:  // Catmull and Rom's.
      return {pixel, {-0.5F * t * s * s, t * (0.5F + t * (2 - 1.5F * t)), -0.5F * t * t * s}, true};
    case Filter::spline:
      return {pixel, {s * s * s / 6, (1 + 3 * t * (1 + t * s)) / 6, t * t * t / 6}, true};
    default:
      return {pixel, {}, true};
  }
}

/// The footprints of a block along one axis of the plane, kept once where rows or columns agree.
class Footprints {
 public:
  Footprints(const PlaneLookup& lookup, const LookupBlock& pixels, int axis) {
    const Block& block = pixels.block;
    const Affine& map = lookup.maps[axis];
    const View rest = pixels.rests[axis];
    const int columns = map.slope[0] != 0 || rest.origin != nullptr ? block.width : 1;
    const int rows = map.slope[1] != 0 || rest.origin != nullptr ? block.height : 1;
    column_step = columns > 1 ? 1 : 0;
    row_step = rows > 1 ? columns : 0;
    all_.reserve(static_cast<std::size_t>(columns) * rows);
    for (int y = 0; y < rows; ++y) {
      const double row = map.slope[1] * block.y[y] + map.base(block);
      for (int x = 0; x < columns; ++x) {
        const double moved = rest.origin != nullptr ? lookup.rest_scales[axis] * rest.row(y)[x] : 0;
        all_.push_back(footprint_at(map.slope[0] * block.x[x] + row + moved, lookup.filter));
      }
    }
  }

  [[nodiscard]] const Footprint& at(int x, int y) const {
    return all_[x * column_step + y * row_step];
  }

  /// The first and last pixel that a patch reads; the first is the greater if none is valid.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> bounds(int left, int top, int right,
                                                             int bottom) const {
    std::int64_t first = std::int64_t{1} << 53;
    std::int64_t last = -first;
    for (int y = top; y < (row_step != 0 ? bottom : top + 1); ++y) {
      for (int x = left; x < (column_step != 0 ? right : left + 1); ++x) {
        if (!at(x, y).valid) continue;
        first = std::min(first, at(x, y).pixel - 1);
        last = std::max(last, at(x, y).pixel + 2);
      }
    }
    return {first, last};
  }

  int column_step = 0;
  int row_step = 0;

 private:
  std::vector<Footprint> all_;
};

struct Interpolator {
  Footprints across;
  Footprints down;
  const RectReader& read;
  std::vector<float>& scratch;
  MutableView out;

  /// Fetches what a patch of the block reads, halving the patch until that is not too much.
  void run(int left, int top, int right, int bottom) {
    const auto [x0, x1] = across.bounds(left, top, right, bottom);
    const auto [y0, y1] = down.bounds(left, top, right, bottom);
    const int width = right - left;
    const int height = bottom - top;
    if (x0 > x1 || y0 > y1) {
      for (int y = top; y < bottom; ++y) std::fill_n(out.row(y) + left, width, kNaN);
    } else if (static_cast<double>(x1 - x0 + 1) * static_cast<double>(y1 - y0 + 1) <=
               64.0 + 8.0 * width * height) {
      const Rect source{x0, y0, static_cast<int>(x1 - x0 + 1), static_cast<int>(y1 - y0 + 1)};
      blend(source, {left, top, width, height});
    } else if (width > height) {
      run(left, top, left + width / 2, bottom);
      run(left + width / 2, top, right, bottom);
    } else {
      run(left, top, right, top + height / 2);
      run(left, top + height / 2, right, bottom);
    }
  }

  void blend(const Rect& source, const Rect& patch) {
    const bool separable = across.row_step == 0 && down.column_step == 0;
    const std::size_t fetched = static_cast<std::size_t>(source.width) * source.height;
    const std::size_t needed = fetched + (separable ? patch.width * source.height : 0);
    if (scratch.size() < needed) scratch.resize(needed);
    const MutableView pixels{scratch.data(), source.width};
    read(source, pixels);

    const auto left = static_cast<int>(patch.x);
    const auto along_row = [&](int x, int y, std::ptrdiff_t row) {
      const Footprint& f = across.at(left + x, y);
      if (!f.valid) return kNaN;
      const float* p = pixels.row(row) + (f.pixel - source.x);
      return f.blend(p[-1], p[0], p[1], p[2]);
    };
    // Without rotation or warp, each row of the source is blended sideways just once.
    const MutableView rows{scratch.data() + fetched, patch.width};
    for (int row = 0; separable && row < source.height; ++row) {
      for (int x = 0; x < patch.width; ++x) rows.row(row)[x] = along_row(x, 0, row);
    }
    for (auto y = static_cast<int>(patch.y); y < patch.y + patch.height; ++y) {
      float* result = out.row(y) + left;
      if (separable && down.at(0, y).valid) {
        const Footprint f = down.at(0, y);
        const View near = rows.moved(0, f.pixel - source.y);
        for (int x = 0; x < patch.width; ++x) {
          result[x] = f.blend(near.row(-1)[x], near.row(0)[x], near.row(1)[x], near.row(2)[x]);
        }
        continue;
      }
      for (int x = 0; x < patch.width; ++x) {
        const Footprint& f = down.at(left + x, y);
        const std::ptrdiff_t row = f.pixel - source.y;
        result[x] = !f.valid ? kNaN
                             : f.blend(along_row(x, y, row - 1), along_row(x, y, row),
                                       along_row(x, y, row + 1), along_row(x, y, row + 2));
      }
    }
  }

  static constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
};

int pixel_for(std::int64_t index, int size, int period) {
  return static_cast<int>(period > 0 ? (index % period + period) % period
                                     : std::clamp<std::int64_t>(index, 0, size - 1));
}

}  // namespace

void interpolate(const PlaneLookup& lookup, const LookupBlock& pixels, const RectReader& read,
                 std::vector<float>& scratch) {
  Interpolator{{lookup, pixels, 0}, {lookup, pixels, 1}, read, scratch, pixels.out}.run(
      0, 0, pixels.block.width, pixels.block.height);
}

void read_plane(View plane, std::array<int, 2> size, std::array<int, 2> periods, const Rect& rect,
                MutableView out) {
  const bool inside = rect.x >= 0 && rect.x + rect.width <= (periods[0] > 0 ? periods[0] : size[0]);
  for (int y = 0; y < rect.height; ++y) {
    const float* row = plane.row(pixel_for(rect.y + y, size[1], periods[1]));
    if (inside) {
      std::copy_n(row + rect.x, rect.width, out.row(y));
      continue;
    }
    for (int x = 0; x < rect.width; ++x) {
      out.row(y)[x] = row[pixel_for(rect.x + x, size[0], periods[0])];
    }
  }
}

}  // namespace texkiln
