// What a user should be told about the images of a preset. Without `as`, a picture keeps the pixels
// that it has always had, so where those are likely to be wrong a note names the remedy.
#pragma once

#include <optional>
#include <string>

#include "graph/graph.h"

namespace texkiln {

void add_image_notes(Graph& graph);

/// A note, if `output` is made from a normal map that was not read as one, so that `flag` does not
/// treat it as one.
std::optional<std::string> unread_normals_note(const Graph& graph, const Graph::Output& output,
                                               std::string_view flag);

}  // namespace texkiln
