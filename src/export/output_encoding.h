// How each output's samples are stored, from `--bits` and `--encoding`.
#pragma once

#include "formats/format.h"
#include "graph/graph.h"
#include "texkiln/options.h"

namespace texkiln {

/// Refuses an encoding that the format or the output cannot take.
Encoding encoding_for(const Graph::Output& output, const Format& format, const FileOptions& files,
                      bool is_on_map);

}  // namespace texkiln
