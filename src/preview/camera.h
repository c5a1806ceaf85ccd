// Where a terrain is seen from. Positions and heights are those of a Scenery.
#pragma once

#include <array>
#include <optional>

#include "preview/scenery.h"

namespace texkiln::preview {

/// What the user chose, in world units.
struct Viewpoint {
  std::optional<std::array<double, 2>> place;
  std::optional<double> height;  ///< Above the ground or the water there.
  std::optional<std::array<double, 2>> target;
};

/// It stays level, so that upright things are. To look down, the horizon moves up the picture.
struct Camera {
  float x = 0;
  float y = 0;
  float above = 0;    ///< The ground or the water.
  float ahead_x = 0;  ///< Of unit length.
  float ahead_y = -1;
  float horizon = 0.5F;  ///< As a share of the picture's height, from the top.
};

/// Half the picture's width, for each unit ahead.
inline constexpr float kHalfView = 0.7F;

/// Over a corner of the canvas, looking across it.
Camera aerial_camera(const Scenery& scenery, const Subject& subject, const Viewpoint& chosen);

/// At eye level, on the dry and gentle ground that has the best view.
Camera ground_camera(const Scenery& scenery, const Subject& subject, const Viewpoint& chosen);

}  // namespace texkiln::preview
