// The levels of a mip chain.
#pragma once

#include <array>

#include "texkiln/image.h"

namespace texkiln {

/// Levels in a full chain, counting the image itself and the final single pixel.
int mip_count(int width, int height, int depth);

/// The level after `image`: each size halved and rounded down, to at least 1. The filter is
/// [1 3 3 1]/8 on each axis (stretched over an odd size), has no negative weight, and keeps the
/// mean. It reaches round the axes that `wrap` names as x, y, z. Colour is weighted by its alpha,
/// and normals are renormalised.
Image next_mip(const Image& image, std::array<bool, 3> wrap, int threads);

}  // namespace texkiln
