// How a mesh bends within a given distance of a point.
//
// Mean curvature is half the divergence of the normal. Over a triangle that follows from its
// vertices' normals, and a hard edge adds half its angle times its length (Cohen-Steiner and
// Morvan, "Restricted Delaunay Triangulations and Normal Cycle", 2003). Both are gathered into
// small patches, so the cost of a point depends on neither the radius nor the number of triangles.
#pragma once

#include "surface/shaded_mesh.h"

namespace texkiln {

class MeshCurvature {
 public:
  /// Throws if the radius is too small for the mesh.
  MeshCurvature(const ShadedMesh& mesh, double radius);

  /// At a point of the mesh that faces this way. The far side of a thin wall does not count.
  [[nodiscard]] double at(Triple position, Triple normal) const;

 private:
  struct Patch {
    std::uint64_t cell = 0;  ///< In a grid whose cells are a radius wide.
    StoredTriple position{};
    StoredTriple normal{};
    float area = 0;  ///< Like `bend`, with the radius as the unit of length.
    float bend = 0;  ///< The curvature, summed over it.
  };
  class Gatherer;

  double radius_;
  std::vector<Patch> patches_;  ///< By their cells.
};

}  // namespace texkiln
