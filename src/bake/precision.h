// Finds slopes that are taken of a coordinate too large for a float to tell pixels apart.
//
// Noise is exact at any distance, but x itself becomes a float, which at 100,000 moves in steps of
// 1/128. On a finer grid slope(x) is then 0 at most pixels and steep at the rest.
#pragma once

#include <optional>
#include <string>

#include "engine/pass.h"
#include "graph/lowering.h"

namespace texkiln {

/// A note on the first such slope, curvature or occlusion of those lowered so far.
std::optional<std::string> precision_note(const Lowering& lowering, const Pass& pass);

}  // namespace texkiln
