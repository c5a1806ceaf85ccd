#include "bake/stage_cache.h"
#include "export/bake_files.h"
#include "formats/read/load_image.h"
#include "texkiln/texkiln.h"

namespace texkiln {

Preset::Preset(std::unique_ptr<Source> source) : source_(std::move(source)) {}
Preset::Preset(Preset&&) noexcept = default;
Preset& Preset::operator=(Preset&&) noexcept = default;
Preset::~Preset() = default;

Preset Preset::built_in(std::string_view name) {
  Preset preset(std::make_unique<Source>(load_image));
  preset.source_->load_built_in(name);
  return preset;
}

Preset Preset::from_file(const std::filesystem::path& path) {
  Preset preset(std::make_unique<Source>(load_image));
  preset.source_->load_file(path);
  return preset;
}

Preset Preset::from_text(std::string_view text) {
  Preset preset(std::make_unique<Source>(load_image));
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

std::vector<std::string> Preset::warnings() { return source_->graph().warnings; }

Image Preset::bake(std::string_view output, const RunOptions& run) {
  const Graph::Output* chosen = &find_output(source_->graph(), output);
  Baker baker(source_->graph(), engine_options_with_cache(run), {.samples = run.samples});
  baker.check_assertions();
  return std::move(baker.bake({&chosen, 1}, run.window)[0]);
}

Report Preset::bake_files(const FileOptions& files, const RunOptions& run) {
  return texkiln::bake_files(*source_, files, run);
}

}  // namespace texkiln
