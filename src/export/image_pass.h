// Pixels in memory as the source of a pass, so that they reach a sink as baked ones do.
#pragma once

#include "engine/pass.h"
#include "texkiln/image.h"

namespace texkiln {

/// A pass over all of `image`, with one output that still needs its sink. The image and the program
/// must outlive it.
Pass pass_over_image(const Image& image, Program& program);

}  // namespace texkiln
