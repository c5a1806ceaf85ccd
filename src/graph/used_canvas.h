// `use` brings a file's names, but not its canvas. This finds outputs that were made for one.
#pragma once

#include <optional>
#include <string>

#include "graph/graph.h"

namespace texkiln {

/// A note, if the graph's outputs draw on the values of `used`, and its `canvas` statement says how
/// they tile or lie in the world where `root` and the overrides are silent.
std::optional<std::string> used_canvas_note(const Graph& graph, const Module& root,
                                            const Module& used, const Overrides& overrides);

}  // namespace texkiln
