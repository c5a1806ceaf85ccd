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

/// Takes a direction along the tangent, the bitangent and the normal, and gives the unit vector
/// that a normal map must hold for a shader to find that direction.
Channels stored_normal(const Site& site, const Channels& direction);

/// The flat context of the pixel's place in the picture. Refuses the call under a transform.
Context in_picture(const Site& site);

}  // namespace texkiln
