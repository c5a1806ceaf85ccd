// Sets of points as CSV files: which a bake writes, and writing one.
#pragma once

#include <string_view>

#include "bake/point_set.h"
#include "platform/output_file.h"
#include "texkiln/report.h"

namespace texkiln {

/// The set of points of that name, as an output or a value; null if there is none.
const Graph::Output* find_points(const Graph& graph, std::string_view name);

/// Fills in what `report` says of the contents. With no `file`, they are only measured.
void write_points(PointSet& points, const Graph::Output& output, OutputFile* file,
                  FileReport& report);

}  // namespace texkiln
