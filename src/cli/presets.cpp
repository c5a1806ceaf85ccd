// texkiln presets
#include "api/built_in_files.h"
#include "base/error.h"
#include "cli/help.h"
#include "cli/json.h"
#include "cli/shared_flags.h"

namespace texkiln {
namespace {

Json to_json(Source& source) {
  const Graph& graph = source.graph();
  Json outputs = Json::array();
  for (const Graph::Output& output : graph.outputs) outputs.push_back(output.name);
  Json params = Json::array();
  for (const Graph::Param& param : graph.params) {
    params.push_back({{"name", param.name},
                      {"default", spell(*param.value)},
                      {"in", param.allowed != nullptr ? Json(spell(*param.allowed)) : Json()},
                      {"description", param.description}});
  }
  return {{"name", source.name()},
          {"description", source.module().description},
          {"size", graph.canvas.size_text()},
          {"extent", graph.canvas.extent},
          {"wrap", graph.canvas.wrap_text()},
          {"outputs", outputs},
          {"params", params}};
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
    print_json(list);
  } else if (!line.operands.empty()) {
    print_data(preset_help(*sources[0]));
  } else {
    for (const std::unique_ptr<Source>& source : sources) {
      print_data(hanging(source->name(), source->module().description, 18));
    }
  }
  return 0;
}

}  // namespace

Command presets_command() {
  return {
      "presets",
      "Lists the built-in presets, or describes one or a .kiln file.",
      "[NAME]",
      0,
      1,
      {{"Flags",
        {{"--json", "", "An array with an object for each preset."},
         {"--source", "", "Prints the text of a preset or library, to start your own from."}}}},
      {"texkiln presets", "texkiln presets marble", "texkiln presets wood --source > my_wood.kiln"},
      run_presets};
}

}  // namespace texkiln
