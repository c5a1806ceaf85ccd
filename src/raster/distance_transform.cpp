// The edge's points lie on rows or on columns. For each set, the distance along its own lines is
// found first, and then across them as the lower envelope of parabolas (Felzenszwalb and
// Huttenlocher, 2012).
#include "raster/distance_transform.h"

#include <cmath>
#include <limits>
#include <span>

namespace texkiln {
namespace {

constexpr float kNoEdge = std::numeric_limits<float>::infinity();
constexpr int kStripColumns = 16;

/// In pixels, from each of `mask` to the nearest point of the edge on the same line.
void distances_along(std::span<const float> mask, bool wraps, std::span<float> out) {
  const int count = static_cast<int>(mask.size());
  std::vector<double> points;
  for (int i = 0; i < count - (wraps ? 0 : 1); ++i) {
    const double here = mask[i];
    const double next = mask[i + 1 < count ? i + 1 : 0];
    if ((here > 0.5) == (next > 0.5)) continue;
    const double share = (0.5 - here) / (next - here);
    points.push_back(i + (std::isnan(share) ? 0.5 : share));
  }
  const bool goes_round = wraps && !points.empty();
  double before = goes_round ? points.back() - count : -kNoEdge;
  points.push_back(goes_round ? points.front() + count : kNoEdge);
  int i = 0;
  for (const double after : points) {
    for (; i < count && i <= after; ++i)
      out[i] = static_cast<float>(std::min(i - before, after - i));
    before = after;
  }
}

class Envelope {
 public:
  Envelope(double pitch, double other_pitch, bool wraps)
      : pitch_(pitch), aspect_(other_pitch / pitch), wraps_(wraps) {}

  /// From distances at right angles to the line, in pixels, to the least in any direction, in world
  /// units.
  void spread(std::span<float> line) {
    const int count = static_cast<int>(line.size());
    const int margin = wraps_ ? count / 2 + 1 : 0;
    lowest_.clear();
    for (int i = -margin; i < count + margin; ++i) {
      const float aside = line[i < 0 ? i + count : i < count ? i : i - count];
      if (aside != kNoEdge) add(i, aside * aspect_);
    }
    for (std::size_t k = 0, i = 0; !lowest_.empty() && i < line.size(); ++i) {
      const auto at = static_cast<double>(i);
      while (k + 1 < lowest_.size() && lowest_[k + 1].from <= at) ++k;
      const double along = at - lowest_[k].place;
      line[i] = static_cast<float>(std::sqrt(along * along + lowest_[k].squared) * pitch_);
    }
  }

 private:
  struct Parabola {
    double place;
    double squared;
    double from;  ///< Where it becomes the lowest.
  };

  void add(double place, double aside) {
    Parabola added{place, aside * aside, -kNoEdge};
    for (; !lowest_.empty(); lowest_.pop_back()) {
      const Parabola& last = lowest_.back();
      added.from =
          0.5 * ((added.squared - last.squared) / (place - last.place) + place + last.place);
      if (added.from > last.from) break;
    }
    lowest_.push_back(added);
  }

  double pitch_;
  double aspect_;
  bool wraps_;
  std::vector<Parabola> lowest_;
};

/// Replaces each column of `to` by what `change` makes of that column of `from`.
template <class Change>
void change_columns(const Plane& from, Plane& to, int threads, const Change& change) {
  parallel_for((from.width + kStripColumns - 1) / kStripColumns, threads,
               [&](std::int64_t strip, int /*thread*/) {
                 const int left = static_cast<int>(strip) * kStripColumns;
                 const int columns = std::min(kStripColumns, from.width - left);
                 Plane turned(from.height + kRowPadding,
                              columns);  // The padding keeps its rows apart in the cache.
                 for (int y = 0; y < from.height; ++y) {
                   for (int x = 0; x < columns; ++x) turned.at(y, x) = from.at(left + x, y);
                 }
                 Change own = change;
                 for (int x = 0; x < columns; ++x) own(std::span(turned.row(x), from.height));
                 for (int y = 0; y < from.height; ++y) {
                   for (int x = 0; x < columns; ++x) to.at(left + x, y) = turned.at(y, x);
                 }
               });
}

}  // namespace

Plane signed_distance(const Plane& mask, const TerrainGrid& grid, int threads) {
  Plane on_rows(mask.width, mask.height);
  for_each_row(mask.width, mask.height, threads, [&](int y) {
    distances_along(std::span(mask.row(y), mask.width), grid.wrap_x,
                    std::span(on_rows.row(y), mask.width));
  });
  change_columns(on_rows, on_rows, threads,
                 [envelope = Envelope(grid.cell_height, grid.cell_width, grid.wrap_y)](
                     std::span<float> column) mutable { envelope.spread(column); });

  Plane distances(mask.width, mask.height);
  change_columns(mask, distances, threads,
                 [&](std::span<float> column) { distances_along(column, grid.wrap_y, column); });
  const double width = mask.width * grid.cell_width;
  const double height = mask.height * grid.cell_height;
  const auto diagonal = static_cast<float>(std::sqrt(width * width + height * height));
  for_each_row(mask.width, mask.height, threads, [&](int y) {
    float* row = distances.row(y);
    Envelope(grid.cell_width, grid.cell_height, grid.wrap_x).spread(std::span(row, mask.width));
    for (int x = 0; x < mask.width; ++x) {
      const float nearest = std::min({row[x], on_rows.at(x, y), diagonal});
      row[x] = std::isnan(mask.at(x, y)) ? mask.at(x, y)
               : mask.at(x, y) > 0.5F    ? -nearest
                                         : nearest;
    }
  });
  return distances;
}

}  // namespace texkiln
