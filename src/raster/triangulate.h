// Few triangles that stay within a given error of a heightmap, by greedy insertion: Garland and
// Heckbert, "Fast Polygonal Approximation of Terrains and Height Fields", 1995. The pixel that is
// furthest from the mesh is added to a Delaunay triangulation until none is too far.
//
// The vertices of each border are chosen first, from that border's heights alone, and no more are
// put there. So two tiles that share a border have the same vertices along it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/plane.h"

namespace texkiln {

/// So that the test for a Delaunay circle is exact in 64 bits.
inline constexpr int kMaxTriangulatedSide = 16385;

struct Triangulation {
  std::vector<std::array<int, 2>> points;  ///< The column and row of a pixel.
  /// Three points for each triangle, anticlockwise in the picture. Neighbours are mostly close by.
  std::vector<std::uint32_t> corners;
};

/// `heights` has at least 2×2 pixels.
Triangulation triangulate(const Plane& heights, double max_error);

}  // namespace texkiln
