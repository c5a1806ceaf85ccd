// A heightmap as triangles, for glTF and OBJ. Each pixel is a vertex, numbered row by row. Y is up;
// the canvas's x is X and its y is Z, so the top of the picture lies towards −Z.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "formats/write/file_sink.h"

namespace texkiln {

struct MeshPixel {
  float height;
  std::array<float, 3> normal;  ///< In the mesh's axes, and of unit length.
};

/// From a packed pixel of four floats.
inline MeshPixel read_mesh_pixel(const std::uint8_t* pixel) {
  const auto [height, right, up_picture, out] = read_as<std::array<float, 4>>(pixel);
  const std::array<double, 3> n = {right, out, -up_picture};
  const double length = std::sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
  if (length == 0) return {height, {0, 1, 0}};
  const auto unit = [&](int axis) { return static_cast<float>(n[axis] / length); };
  return {height, {unit(0), unit(1), unit(2)}};
}

/// The two triangles of the cell whose bottom-left vertex is given, anticlockwise from above.
template <class Index>
std::array<Index, 6> cell_triangles(Index bottom_left, Index width) {
  const Index top_left = bottom_left - width;
  return {top_left, bottom_left, top_left + 1, top_left + 1, bottom_left, bottom_left + 1};
}

}  // namespace texkiln
