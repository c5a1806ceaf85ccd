// A mesh's triangles in a picture, and which of them each pixel is on.
//
// Corners and pixels are whole numbers, at some 2^24 across the picture, and so are the edge
// functions. With the top-left rule, a pixel on an edge belongs to just one of its two triangles.
#pragma once

#include "surface/box_index.h"
#include "surface/shaded_mesh.h"
#include "surface/surface_map.h"

namespace texkiln {

/// A triangle is a few pixels wide, too few for a loop over them to be vectorised or predicted. So
/// such loops take this many at a time, and their arrays have that much room at the end.
inline constexpr int kRunStep = 8;

class UvLayout {
 public:
  using Point = std::array<std::int32_t, 2>;

  /// A triangle, moved by whole pictures if its UVs pass 0..1. It may be there several times.
  struct Piece {
    std::array<Point, 3> corners{};
    std::int32_t triangle = 0;
  };

  /// The positions of a block's columns and rows.
  struct Samples {
    std::vector<std::int64_t> x;
    std::vector<std::int64_t> y;
  };

  /// Throws past a limit, with a message that is a clause about the mesh.
  UvLayout(const ShadedMesh& mesh, int width, int height);

  [[nodiscard]] Samples samples_of(const PictureBlock& block) const;
  /// Sets each pixel's piece, or -1. The first in `pieces` wins. Returns the number of pixels on
  /// each piece, summed, in which those that are on several count several times.
  std::int64_t rasterise(const Samples& samples, std::vector<std::int32_t>& owners) const;

  /// Twice the area of a, b, c; positive if they run clockwise in the picture.
  static std::int64_t area_of(Point a, Point b, std::int64_t x, std::int64_t y) {
    return (std::int64_t{b[0]} - a[0]) * (y - a[1]) - (std::int64_t{b[1]} - a[1]) * (x - a[0]);
  }
  static std::int64_t area_of(const Piece& piece) {
    return area_of(piece.corners[0], piece.corners[1], piece.corners[2][0], piece.corners[2][1]);
  }

  std::int64_t pixel = 1;  ///< Units across one.
  std::array<std::int64_t, 2> size{};
  std::vector<Piece> pieces;  ///< In the mesh's order, but those that were moved come last.
  std::int64_t moved_triangles = 0;

 private:
  void add_pieces(const ShadedMesh& mesh);

  BoxIndex index_;
};

}  // namespace texkiln
