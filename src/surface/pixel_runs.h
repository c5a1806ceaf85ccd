// A block's pixels as runs that each lie on one triangle, and values interpolated along them.
#pragma once

#include <span>

#include "surface/uv_layout.h"

namespace texkiln {

/// Takes `located.pieces`, in which -2 - p stands for the padding of piece p. Sets the runs, their
/// owners, and the weights of the second and third corners of every pixel that is on a triangle.
void find_runs(const UvLayout& layout, const UvLayout::Samples& samples, LocatedBlock& located);

/// Sets `located.values` from the values at the corners of each owner.
void interpolate_runs(std::span<const StoredTriple> corners, LocatedBlock& located);

}  // namespace texkiln
