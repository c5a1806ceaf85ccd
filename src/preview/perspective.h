// A terrain in perspective, with sun, shadows, haze and water.
#pragma once

#include "preview/camera.h"

namespace texkiln::preview {

/// A linear RGB picture, 16 by 9.
Image draw_perspective(const Scenery& scenery, const Camera& camera, int width, int threads);

}  // namespace texkiln::preview
