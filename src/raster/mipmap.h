// The levels of a mip chain.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "raster/resample.h"
#include "texkiln/image.h"

namespace texkiln {

/// Levels in a full chain, counting the image itself and the final single pixel.
int mip_count(int width, int height, int depth);

/// From one level to the next: each size halved and rounded down, to at least 1. The filter is
/// [1 3 3 1]/8 on each axis (stretched over an odd size), has no negative weight, and keeps the
/// mean. Colour is weighted by its alpha, and normals are renormalised.
///
/// A *line* is a row of interleaved floats. Lines are counted through all slices, front first.
class MipFilter {
 public:
  using LineAt = std::function<const float*(std::int64_t line)>;

  /// `size` is the larger level's. The filter reaches round the axes that `wrap` names as x, y, z.
  MipFilter(std::array<int, 3> size, std::array<bool, 3> wrap);
  /// For the faces of a cube, which stay apart. A wider filter would have to hold a face's edge,
  /// and so draw it away from its neighbour's: here each pixel is the mean of its own area.
  static MipFilter of_faces(std::array<int, 3> size);

  [[nodiscard]] std::array<int, 3> next_size() const;
  /// The lines of the next level that read this line of the larger one.
  [[nodiscard]] std::vector<std::int64_t> readers_of(std::int64_t line) const;
  /// How many lines this line of the next level reads.
  [[nodiscard]] std::size_t source_count(std::int64_t line) const;

  /// Fills `out` with a line of the next level; its size tells the number of channels.
  void make_line(std::int64_t line, PixelType type, const LineAt& source,
                 std::span<float> out) const;

 private:
  MipFilter(std::array<int, 3> size, std::array<AxisFilter, 3> filters);

  std::array<AxisFilter, 3> filters_;
  /// For each old row, and for each old slice, the new ones that read it.
  std::array<std::vector<std::vector<int>>, 2> readers_;
};

/// The whole level after `image`.
Image next_mip(const Image& image, std::array<bool, 3> wrap, int threads);

}  // namespace texkiln
