// A mesh with a normal and a tangent at every vertex.
//
// Tangents are those of MikkTSpace (Morten Mikkelsen, "Simulation of Wrinkled Surfaces Revisited",
// 2008), which game engines and Blender work out for themselves when they import a mesh.
#pragma once

#include "base/hash.h"
#include "base/mesh_loader.h"

namespace texkiln {

struct ShadedMesh {
  struct Vertex {
    StoredTriple position{};  ///< From the mesh's centre, so that floats are fine enough anywhere.
    StoredTriple normal{};
    StoredTriple tangent{};
    float handedness = 1;  ///< -1 where the UVs are mirrored.
    std::array<float, 2> uv{};
    std::uint32_t point = 0;     ///< The same for all vertices at one position.
    std::uint32_t uv_point = 0;  ///< The same for all that have one UV.
  };
  using Triangle = std::array<std::uint32_t, 3>;

  /// Leaves out triangles that have no area.
  explicit ShadedMesh(LoadedMesh loaded);

  [[nodiscard]] std::array<Triple, 3> corners(const Triangle& triangle) const {
    return {widened(vertices[triangle[0]].position), widened(vertices[triangle[1]].position),
            widened(vertices[triangle[2]].position)};
  }

  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;  ///< In the order of the file.
  std::size_t points = 0;           ///< Above every vertex's `point`.
  std::size_t uv_points = 0;
  Triple centre;  ///< Of the box round it.
  double diagonal = 0;
  Digest digest;
  std::vector<std::string> notes;  ///< As in LoadedMesh.
};

/// In radians, between two directions of length 1. It is within 3e-8, and the same everywhere.
double angle_between(Triple a, Triple b);

}  // namespace texkiln
