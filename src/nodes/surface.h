// The normal of a height that is already lowered, for meshes.
#pragma once

#include "graph/node.h"

namespace texkiln {

Channels surface_normal(Value height, const Grid& grid);

}  // namespace texkiln
