#include "raster/regions.h"

#include <array>
#include <cmath>
#include <deque>

#include "base/hash.h"

namespace texkiln {
namespace {

/// It goes on counting past a wrapped edge, so that a piece that crosses one stays whole.
using Place = std::array<int, 2>;

class RegionFinder {
 public:
  RegionFinder(const Plane& mask, const TerrainGrid& grid)
      : mask_(mask),
        size_{mask.width, mask.height},
        wraps_{grid.wrap_x, grid.wrap_y},
        taken_(mask.values.size()) {}

  /// The piece that holds this pixel. Empty if there is none, or if it has been found before.
  const std::deque<Place>& piece_at(Place start) {
    piece_.clear();
    take(start);
    // NOLINTNEXTLINE(modernize-loop-convert): it grows on the way.
    for (std::size_t next = 0; next < piece_.size(); ++next) {
      const auto [x, y] = piece_[next];
      for (const Place beside :
           {Place{x - 1, y}, Place{x + 1, y}, Place{x, y - 1}, Place{x, y + 1}})
        take(beside);
    }
    return piece_;
  }

  [[nodiscard]] Place on_plane(Place pixel) const {
    for (int a = 0; a < 2; ++a) {
      if (wraps_[a] && (pixel[a] < 0 || pixel[a] >= size_[a]))
        pixel[a] = (pixel[a] % size_[a] + size_[a]) % size_[a];
    }
    return pixel;
  }

 private:
  void take(Place pixel) {
    const auto [x, y] = on_plane(pixel);
    if (x < 0 || y < 0 || x >= size_[0] || y >= size_[1]) return;
    const std::size_t index = static_cast<std::size_t>(y) * size_[0] + x;
    if (taken_[index] || !(mask_.values[index] > 0.5F)) return;
    taken_[index] = true;
    piece_.push_back(pixel);
  }

  const Plane& mask_;
  Place size_;
  std::array<bool, 2> wraps_;
  std::vector<bool> taken_;
  std::deque<Place> piece_;
};

}  // namespace

Plane describe_regions(const Plane& mask, const TerrainGrid& grid, RegionFeature feature,
                       std::uint64_t seed) {
  Plane result(mask.width, mask.height);
  RegionFinder finder(mask, grid);
  const int axis = feature == RegionFeature::v ? 1 : 0;
  const int whole = axis == 0 ? mask.width : mask.height;
  for (int index = 0; index < std::ssize(mask.values); ++index) {
    if (std::isnan(mask.values[index])) result.values[index] = mask.values[index];
    const std::deque<Place>& piece = finder.piece_at({index % mask.width, index / mask.width});
    if (piece.empty()) continue;
    const auto [first, last] =
        std::ranges::minmax(piece, {}, [&](const Place& pixel) { return pixel[axis]; });
    const int across = last[axis] - first[axis] + 1;
    const double id = static_cast<double>((derive_seed(seed, index) >> 40) + 1) * 0x1p-24;
    const double area = static_cast<double>(piece.size()) * grid.cell_width * grid.cell_height;
    for (const Place& pixel : piece) {
      const Place place = finder.on_plane(pixel);
      const double share =
          across < whole ? (pixel[axis] - first[axis] + 0.5) / across : (place[axis] + 0.5) / whole;
      result.at(place[0], place[1]) = static_cast<float>(feature == RegionFeature::id     ? id
                                                         : feature == RegionFeature::area ? area
                                                                                          : share);
    }
  }
  return result;
}

}  // namespace texkiln
