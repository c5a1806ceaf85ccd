// A preset's graph in the language of Graphviz.
#pragma once

#include <string>

#include "export/file_plan.h"

namespace texkiln {

/// One box for each call that the plan's outputs need, with its constant arguments inside.
std::string to_dot(const Graph& graph, const FilePlan& plan);

}  // namespace texkiln
