// The ways to draw a subject. Each gives a linear RGB picture.
#pragma once

#include "preview/sheet.h"
#include "preview/subject.h"
#include "surface/shaded_mesh.h"

namespace texkiln::preview {

/// A terrain from above, in sunlight, pixel for pixel. It needs a `height`.
Image draw_relief(const Subject& subject, int threads);

/// A material in the studio: face on, pixel for pixel, or on a ball in a square picture.
Image draw_plane(const Subject& subject, int threads);
Image draw_sphere(const Subject& subject, int threads);

/// The sphere or the mesh that the subject was baked onto. A cube's subject has all six faces.
Image draw_globe(const Subject& subject, bool is_cube, int threads);
Image draw_model(const Subject& subject, const ShadedMesh& mesh, int threads);

/// Unlit, as an 8-bit file stores them: a panel for each map, packed channel and slice.
Image draw_flat(const Subject& subject, int threads);

struct Curve {
  std::string label;
  std::vector<double> x;  ///< Rising.
  std::vector<float> y;
};
/// One plot of them all, with axes and a legend.
Image draw_curves(const std::vector<Curve>& curves);

}  // namespace texkiln::preview
