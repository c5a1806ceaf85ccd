// What `scatter` and `layout` share: each instance lies on a plane of its own, with a seed of its
// own.
#pragma once

#include "nodes/copies.h"

namespace texkiln {

/// The context of an instance in which the pixel is at `local`. One world unit across the canvas is
/// about `stretch` of the instance's.
Context instance_context(const Site& site, const Point& local, Value seed, double stretch);

/// A node's -1..1 of white noise as a number in [0, 1).
Value chance_of(Value white);

}  // namespace texkiln
