// texkiln presets
#include "bake/built_in_files.h"
#include "base/make_error.h"
#include "cli/help.h"
#include "cli/library_functions.h"
#include "cli/print.h"
#include "cli/shared_flags.h"
#include "verify/report_json.h"

namespace texkiln {
namespace {

Json to_json(Source& source) {
  const Graph& graph = source.graph();
  Json outputs = Json::array();
  for (const Graph::Output& output : graph.outputs) outputs.push_back(output.name);
  for (const Graph::Output& points : graph.point_sets) outputs.push_back(points.name);
  Json params = Json::array();
  for (const Graph::Param& param : graph.params) {
    params.push_back({{"name", param.name},
                      {"default", spell(*param.value)},
                      {"in", param.allowed != nullptr ? Json(spell(*param.allowed)) : Json()},
                      {"description", param.description}});
  }
  Json functions = Json::array();
  for (const LibraryFunction& function : library_functions(source)) {
    functions.push_back({{"name", function.name},
                         {"signature", function.signature},
                         {"description", function.description}});
  }
  return {{"name", source.name()},
          {"description", source.module().description},
          {"size", graph.canvas.size_text()},
          {"extent", graph.canvas.extent},
          {"grid", graph.canvas.vertex_grid ? "vertex" : "center"},
          {"wrap", graph.canvas.wrap_text()},
          {"outputs", outputs},
          {"params", params},
          {"functions", functions},
          {"projection", kProjectionNames[static_cast<std::size_t>(graph.canvas.projection)]}};
}

std::string library_names() {
  std::string names;
  for (const BuiltInFile& file : built_in_files()) {
    if (file.is_library) names += fmt::format("{}{}", names.empty() ? "" : ", ", file.name);
  }
  return names;
}

int run_presets(const CommandLine& line) {
  if (line.has("--source")) {
    if (line.operands.empty() || line.has("--json"))
      throw bad_input("--source needs a NAME, and no --json");
    print_data(read_source(line)->module().source.text);
    return 0;
  }
  std::vector<std::unique_ptr<Source>> sources;
  if (!line.operands.empty()) sources.push_back(read_source(line));
  for (const BuiltInFile& file : built_in_files()) {
    if (file.is_library || !line.operands.empty()) continue;
    sources.emplace_back(std::make_unique<Source>())->load_built_in(file.name);
  }

  if (line.has("--json")) {
    Json list = Json::array();
    for (const std::unique_ptr<Source>& source : sources) list.push_back(to_json(*source));
    print_data(json_text(list));
  } else if (!line.operands.empty()) {
    print_text(preset_help(*sources[0]));
  } else {
    for (const std::unique_ptr<Source>& source : sources) {
      print_data(hanging(source->name(), source->module().description, 18));
    }
    print_data(fmt::format(
        "\nSee `texkiln presets NAME` for params and outputs. The libraries for `use` are {}.\n",
        library_names()));
  }
  return 0;
}

}  // namespace

Command presets_command() {
  return {"presets",
          "Lists the built-in presets, or describes a preset, library or .kiln file.",
          "[NAME] [--json|--source]",
          0,
          1,
          {{"Flags",
            {{"--json", "", "An array with an object for each preset."},
             {"--source", "", "Prints the text of a preset or library, to start your own from."}}}},
          {"texkiln presets", "texkiln presets marble", "texkiln presets std",
           "texkiln presets wood --source > my_wood.kiln"},
          run_presets};
}

}  // namespace texkiln
