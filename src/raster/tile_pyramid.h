// Square pictures that tile, each with all its smaller levels, to be read at any size of pixel.
#pragma once

#include <array>
#include <span>

#include "base/plane.h"

namespace texkiln {

/// The width and height of the one plane that holds them all.
std::array<int, 2> pyramid_size(int edge, int pictures);

Plane make_pyramid(std::span<const Plane> pictures, int threads);

struct PyramidLookup {
  View across;  ///< From 0 to 1.
  View down;
  View level;       ///< 0 is the largest, and each further one halves it.
  View wanted;      ///< Where this is 0, so is the result.
  MutableView out;  ///< It may be one of the others.
  int width = 0;
  int height = 0;
};

/// Interpolates along both axes and between levels. A position that is not from 0 to 1 gives NaN.
void read_pyramid(const Plane& pyramid, int picture, const PyramidLookup& lookup);

}  // namespace texkiln
