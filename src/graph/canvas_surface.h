// Turns a canvas's `projection` or `mesh` into its surface, once all its keys are known.
#pragma once

#include "graph/graph.h"

namespace texkiln {

/// Sets `canvas.surface`, and takes away the settings that only a flat canvas has. Refuses those
/// that were asked for together with the surface. Adds to `notes`.
void place_on_surface(Canvas& canvas, const Module& root, const Overrides& overrides,
                      std::vector<std::string>& notes);

}  // namespace texkiln
