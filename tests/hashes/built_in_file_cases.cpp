#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "bake/built_in_files.h"
#include "bake/source.h"
#include "cases.h"

namespace texkiln {
namespace {

using Texts = std::vector<std::string>;

/// Required arguments of library functions, by the name of the parameter. The rest are given 0.3.
const std::map<std::string, std::string> kFunctionArguments = {
    {"h", "0.2 * fbm(perlin())"}, {"src", "worley()"},
    {"n", "2 * perlin()"},        {"t", "worley()"},
    {"dist", "perlin()"},         {"s", "worley()"},
    {"cover", "worley()"},        {"occlusion", "worley()"},
    {"roughness", "value()"},
};

void add_function_cases(std::string_view library, const Definition& function,
                        std::vector<Case>& cases) {
  const Texts canvases = {"plain", "wrapped", "strip"};
  const auto call = [&](const std::string& arguments) {
    return fmt::format("use \"{}\"; {}({})", library, function.name, arguments);
  };
  const auto with = [](const std::string& arguments, const Named& parameter, const auto& value) {
    return fmt::format("{}{}{}={}", arguments, arguments.empty() ? "" : ", ", parameter.name,
                       value);
  };
  std::string required;
  for (const Named& parameter : function.parameters) {
    if (parameter.value != nullptr) continue;
    const auto given = kFunctionArguments.find(parameter.name);
    required = with(required, parameter, given != kFunctionArguments.end() ? given->second : "0.3");
  }
  cases.push_back({call(required), "", canvases});
  for (const Named& parameter : function.parameters) {
    if (parameter.value == nullptr) continue;
    const double usual = parameter.value->number;
    cases.push_back(
        {call(with(required, parameter, usual == 0 ? 1 : usual / 2)), call(required), canvases});
  }
}

/// Both ends of a range, every item of a list, or black and white for a colour.
Texts ends_of(const Graph::Param& param) {
  if (param.allowed == nullptr) {
    if (!parse_color(param.value->text).empty()) return {"#000000", "#ffffff"};
    throw std::runtime_error(fmt::format("give the param `{}` an `in` range or list", param.name));
  }
  Texts ends;
  for (const Expr* end : param.allowed->items) {
    if (spell(*end) == spell(*param.value)) continue;
    ends.push_back(end->kind == Expr::Kind::text ? end->text : spell(*end));
  }
  return ends;
}

void add_preset_cases(std::string_view name, const Graph& graph, std::vector<Case>& cases) {
  const Texts canvases = {"small", "detail"};
  const std::string preset = fmt::format("@{}", name);
  // Each has a case of its own, since a preset must bake on both.
  for (const std::string& canvas : canvases) cases.push_back({preset, "", {canvas}});
  // Simulations are slow, so the other params are tried at the lowest resolution.
  std::string baseline = preset;
  const auto resolution = std::ranges::find(graph.params, "resolution", &Graph::Param::name);
  if (resolution != graph.params.end()) {
    baseline += " resolution=" + ends_of(*resolution)[0];
    cases.push_back({baseline, preset, canvases});
  }
  for (const Graph::Param& param : graph.params) {
    if (param.name == "resolution") continue;
    for (const std::string& end : ends_of(param)) {
      cases.push_back({fmt::format("{} {}={}", baseline, param.name, end), baseline, canvases});
    }
  }
}

}  // namespace

std::vector<Case> built_in_file_cases() {
  std::vector<Case> cases;
  for (const BuiltInFile& file : built_in_files()) {
    Source source;
    source.load_built_in(file.name);
    if (!file.is_library) {
      add_preset_cases(file.name, source.graph(), cases);
      continue;
    }
    for (const Definition& definition : source.module().definitions) {
      if (definition.kind != Definition::Kind::function) continue;
      add_function_cases(file.name, definition, cases);
    }
  }
  return cases;
}

}  // namespace texkiln
