#include "export/points_file.h"

#include <algorithm>

#include "base/number.h"

namespace texkiln {

const Graph::Output* find_points(const Graph& graph, std::string_view name) {
  const auto found = std::ranges::find(graph.point_sets, name, &Graph::Output::name);
  if (found != graph.point_sets.end()) return &*found;
  for (const Graph::NamedValue& value : graph.values) {
    if (value.name == name && value.value->kind == Expr::Kind::points && !value.as_outputs.empty())
      return value.as_outputs.data();
  }
  return nullptr;
}

void write_points(PointSet& points, const Graph::Output& output, OutputFile* file,
                  FileReport& report) {
  const std::vector<std::string> names = PointSet::field_names(output);
  std::string text = "x,y";
  for (const std::string& name : names) text += "," + name;
  text += '\n';
  Digest digest = digest_of(text);
  if (file != nullptr) file->write(text);

  std::vector<double> sums(2 + names.size());
  std::int64_t count = 0;
  const auto measure = [&](std::size_t column, double value) {
    if (count == 0) {
      report.min.push_back(value);
      report.max.push_back(value);
    }
    report.min[column] = std::min(report.min[column], value);
    report.max[column] = std::max(report.max[column], value);
    sums[column] += value;
    digest.add(value);
  };
  points.bake([&](const PointRows& rows) {
    text.clear();
    const float* field = rows.fields.data();
    for (const auto& [x, y] : rows.places) {
      measure(0, x);
      measure(1, y);
      text += fmt::format("{},{}", x, y);
      for (std::size_t column = 2; column < sums.size(); ++column, ++field) {
        measure(column, *field);
        text += fmt::format(",{:.9g}", *field);
      }
      text += '\n';
      ++count;
    }
    if (file != nullptr) file->write(text);
  });
  for (std::size_t column = 0; count > 0 && column < sums.size(); ++column)
    report.mean.push_back(sums[column] / static_cast<double>(count));
  report.points = count;
  report.height = static_cast<int>(count);
  report.pixel_hash = digest.hex();
}

}  // namespace texkiln
