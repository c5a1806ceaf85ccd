// What nodes do differently on a sphere or a mesh.
#pragma once

#include "graph/lowering.h"

namespace texkiln {

/// Null on a flat canvas. Refuses the call under `sample`, whose points are on no pixel.
const SurfaceFrame* frame_of(const Site& site);

/// A field of the canvas's surface.
Value surface_field(const Site& site, SurfaceField::Kind kind);

/// The context one footprint away along the tangent (0) or the bitangent (1), on the side of
/// `sign`.
Context step_along_surface(const Site& site, int direction, int sign);

/// The flat context of the pixel's place in the picture. Refuses the call under a transform.
Context in_picture(const Site& site);

}  // namespace texkiln
