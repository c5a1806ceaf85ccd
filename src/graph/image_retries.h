// Two things about a preset's images are known only once it has been built, and then it is built
// again. The files are read just once.
//
// - The largest image that has `as` may give the canvas, on which constants such as `extent`
// depend.
// - A preset that is refused may work if its grey pictures are each read as one channel.
#pragma once

#include <functional>

#include "graph/graph.h"

namespace texkiln {

/// Calls `build` with the largest image found so far, or null, until that is settled.
Graph build_with_images(ImageFiles& images,
                        const std::function<Graph(const ImageFile* largest)>& build);

}  // namespace texkiln
