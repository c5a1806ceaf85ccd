// Laying a picture that has `as` in the world, and reading it at the size of a pixel there.
#pragma once

#include "graph/lowering.h"

namespace texkiln {

/// One value for each plane of `image`, at the position of the call.
Channels read_placed_image(const Site& site, const ImageFile& image);

}  // namespace texkiln
