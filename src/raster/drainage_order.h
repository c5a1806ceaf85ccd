// Putting the cells of a drainage network in order, from its springs to its outlets.
#pragma once

#include "raster/drainage.h"

namespace texkiln {

/// Sets `tiers` and `upstream` from `receiver`, for a grid of this width.
void sort_downstream(Drainage& drainage, int width, Workers workers);

}  // namespace texkiln
