// Notes on files that are right by their format, but that the engine of `--for` would refuse or
// misread. Each names the flag that gives files that work.
#pragma once

#include <string>
#include <vector>

#include "export/file_plan.h"

namespace texkiln {

std::vector<std::string> engine_notes(const Graph& graph, const ExportJob& job,
                                      const FilePlan& plan);

}  // namespace texkiln
