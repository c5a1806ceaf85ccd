// A sphere with y up, as one equirectangular picture or as the six faces of a cube.
//
// The tangent points east on both. So a normal has the same value at the same point in either, and
// does not jump at a cube's edge, which graphics hardware filters across.
#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "surface/surface_map.h"

namespace texkiln {

struct CubeFace {
  std::string_view name;
  Triple middle;
  Triple right;
  Triple down;
};

/// In the order, and the orientation, of OpenGL and Direct3D.
inline constexpr std::array<CubeFace, 6> kCubeFaces = {{
    {"px", {1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {"nx", {-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {"py", {0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
    {"ny", {0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {"pz", {0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
    {"nz", {0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
}};

/// +z is in the middle of the picture, and +x a quarter of its width to the right.
std::shared_ptr<const SurfaceMap> make_equirect_map(double radius, int width, int height);
std::shared_ptr<const SurfaceMap> make_cube_map(double radius, int edge);

}  // namespace texkiln
