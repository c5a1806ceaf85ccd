// texkiln nodes
#include "base/make_error.h"
#include "base/suggest.h"
#include "cli/command.h"
#include "cli/print.h"
#include "nodes/registry.h"
#include "verify/report_json.h"

namespace texkiln {
namespace {

std::string default_of(const Parameter& parameter) {
  const std::string spelled = parameter.default_spelling();
  return spelled.empty() ? std::string(parameter.if_absent) : spelled;
}

std::string describe_node(const Node& node) {
  std::string text = hanging("", node.signature(), 0) + "\n" + hanging("", node.help, 0);
  if (!node.parameters.empty()) text += "\n";
  for (const Parameter& parameter : node.parameters) {
    text +=
        hanging(parameter.name,
                fmt::format("{}{}Takes {}.{}", parameter.help, parameter.help.empty() ? "" : " ",
                            parameter.expectation(),
                            parameter.required() ? "" : " Default: " + default_of(parameter) + "."),
                16);
  }
  return text + fmt::format("\nExample: {}\n", node.example);
}

std::string list_nodes() {
  std::string text;
  std::string_view family;
  for (const Node& node : built_in_nodes().nodes()) {
    if (node.family != family)
      text += fmt::format("{}{}:\n", text.empty() ? "" : "\n", node.family);
    family = node.family;
    text += hanging(node.name, node.help, 20);
  }
  return text + "\nSee `texkiln nodes NAME` for parameters and an example.\n";
}

Json to_json(const Node& node) {
  Json parameters = Json::array();
  for (const Parameter& parameter : node.parameters) {
    parameters.push_back({{"name", parameter.name},
                          {"takes", parameter.expectation()},
                          {"default", or_null(!parameter.required(), default_of(parameter))},
                          {"description", parameter.help}});
  }
  return {{"name", node.name},        {"family", node.family},    {"signature", node.signature()},
          {"description", node.help}, {"raster", node.is_raster}, {"parameters", parameters},
          {"example", node.example}};
}

const Node& find_node(const std::string& name) {
  if (const Node* node = built_in_nodes().find(name)) return *node;
  std::vector<std::string> names;
  for (const Node& node : built_in_nodes().nodes()) names.emplace_back(node.name);
  const std::string hint = did_you_mean(name, names);
  throw bad_input("there is no node `{}`; {}", name,
                  hint.empty() ? "`texkiln nodes` lists them" : hint);
}

int run_nodes(const CommandLine& line) {
  const Node* chosen = line.operands.empty() ? nullptr : &find_node(line.operands[0]);
  if (!line.has("--json")) {
    print_data(chosen != nullptr ? describe_node(*chosen) : list_nodes());
    return 0;
  }
  Json list = Json::array();
  for (const Node& node : built_in_nodes().nodes()) {
    if (chosen == nullptr || chosen == &node) list.push_back(to_json(node));
  }
  print_data(json_text(list));
  return 0;
}

}  // namespace

Command nodes_command() {
  return {"nodes",
          "Lists the nodes of the language, or describes one.",
          "[NAME] [--json]",
          0,
          1,
          {{"Flags", {{"--json", "", "An array with an object for each node."}}}},
          {"texkiln nodes", "texkiln nodes worley"},
          run_nodes};
}

}  // namespace texkiln
