// What the arguments of a call of `image` ask for, and the file that they name.
#pragma once

#include "graph/arguments.h"
#include "raster/area_filter.h"
#include "raster/image_meaning.h"

namespace texkiln {

inline Meaning meaning_of(const Arguments& call) { return call.choice<Meaning>("as"); }

/// None where it is left to the canvas.
std::optional<Edge> chosen_edge(const Arguments& call);

/// Read once, and with `as` made into what it means. Refuses arguments that do not go together.
const ImageFile& image_of(const Arguments& call);

}  // namespace texkiln
