// Copies a block into a picture that is too large for the cache.
#pragma once

#include "base/plane.h"
#include "kernels/simd.h"

namespace texkiln {

/// Writes exactly `width` floats of each row. Whole cache lines go straight to memory, which spares
/// reading what they replace.
void copy_past_cache(Simd simd, View from, MutableView to, int width, int height);

}  // namespace texkiln
