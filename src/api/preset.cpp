#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "bake/point_sampler.h"
#include "bake/stage_cache.h"
#include "base/make_error.h"
#include "export/bake_files.h"
#include "export/targets/import_settings.h"
#include "formats/read/load_image.h"
#include "formats/read/load_mesh.h"
#include "texkiln/texkiln.h"

namespace texkiln {

Preset::Preset(std::unique_ptr<Source> source) : source_(std::move(source)) {
  source_->keep_stages();
}
Preset::Preset(Preset&&) noexcept = default;
Preset& Preset::operator=(Preset&&) noexcept = default;
Preset::~Preset() = default;

Preset Preset::built_in(std::string_view name) {
  Preset preset(std::make_unique<Source>(load_image, load_mesh));
  preset.source_->load_built_in(name);
  return preset;
}

Preset Preset::from_file(const std::filesystem::path& path) {
  Preset preset(std::make_unique<Source>(load_image, load_mesh));
  preset.source_->load_file(path);
  return preset;
}

Preset Preset::from_text(std::string_view text) {
  Preset preset(std::make_unique<Source>(load_image, load_mesh));
  preset.source_->load_text(text, "<text>");
  return preset;
}

Preset& Preset::set(std::string_view name, std::string_view value) {
  source_->set_param(name, value);
  return *this;
}

Preset& Preset::set_canvas(std::string_view key, std::string_view value) {
  source_->set_canvas(key, value);
  return *this;
}

std::vector<OutputInfo> Preset::outputs() {
  std::vector<OutputInfo> outputs;
  for (const Graph::Output& output : source_->graph().outputs) {
    outputs.push_back({output.name, output.value->type->pixel, output.value->type->channels});
  }
  return outputs;
}

std::vector<ParamInfo> Preset::params() {
  std::vector<ParamInfo> params;
  for (const Graph::Param& param : source_->graph().params) {
    ParamInfo& info =
        params.emplace_back(ParamInfo{param.name, param.description, spell(*param.value)});
    if (param.allowed == nullptr) continue;
    const std::vector<const Expr*>& items = param.allowed->items;
    if (param.allowed->kind == Expr::Kind::range) {
      info.range = {items[0]->number, items[1]->number};
    } else {
      for (const Expr* item : items) info.choices.push_back(spell(*item));
    }
  }
  return params;
}

std::vector<std::string> Preset::notes() { return source_->graph().notes; }

std::vector<std::string> Preset::warnings() { return source_->graph().warnings; }

Image Preset::bake(std::string_view output, const RunOptions& run) {
  const Graph::Output* chosen = &find_output(source_->graph(), output);
  Baker baker(source_->graph(), engine_options_with_cache(run, source_->kept_stages()),
              {.samples = run.samples});
  baker.check_assertions();
  return std::move(baker.bake({&chosen, 1}, run.window)[0]);
}

Report Preset::bake_files(const FileOptions& files, const RunOptions& run) {
  const Source::CanvasLoan loan(*source_);
  const ExportJob job = make_export_job(*source_, files, run);
  Report report = texkiln::bake_files(*source_, job);
  if (job.target) add_import_settings(*job.target, source_->graph(), run, report);
  return report;
}

std::vector<float> Preset::sample(std::span<const SamplePoint> points, std::string_view output) {
  const Graph& graph = source_->graph();
  PointSampler sampler(graph, find_output(graph, output),
                       engine_options_with_cache({}, source_->kept_stages()));
  const std::array<double, 4>& origin = graph.canvas.origin;
  std::vector<float> values;
  for (const auto& [x, y, z, w] : points) {
    const std::array position = {x, y, z.value_or(origin[2]), w.value_or(origin[3])};
    if (!std::ranges::all_of(position, [](double each) { return std::isfinite(each); })) {
      throw bad_input("the point {} is not finite", fmt::join(position, ","));
    }
    const std::span<const float> channels = sampler.at(position);
    if (channels.empty())
      throw bad_input("the value at {} is NaN or infinite", fmt::join(position, ","));
    values.insert(values.end(), channels.begin(), channels.end());
  }
  return values;
}

}  // namespace texkiln
