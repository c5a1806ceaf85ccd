// The aerial and ground views: baking what their camera sees, more finely where it is near.
#pragma once

#include "preview/camera.h"

namespace texkiln::preview {

struct Outdoors {
  bool from_ground = false;
  Viewpoint viewpoint;
  int width = 0;  ///< Of the picture.
};

Image draw_outdoors(const Graph& graph, const Outputs& outputs, const RunOptions& run,
                    const Outdoors& view, Memory& memory);

}  // namespace texkiln::preview
