#include "cli/graph_dot.h"

#include <fmt/format.h>

#include <unordered_map>

namespace texkiln {
namespace {

/// Quotes text for Graphviz.
std::string dot_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c == '\n' ? std::string("\\n") : std::string(1, c);
  }
  return result + '"';
}

}  // namespace

std::string to_dot(const Graph& graph, const FilePlan& plan) {
  std::unordered_map<const Expr*, std::string> names;
  for (const Graph::NamedValue& value : graph.values)
    names.emplace(value.value, value.name + " = ");
  std::unordered_map<const Expr*, std::size_t> numbers;
  std::vector<const Expr*> found;
  const auto number_of = [&](const Expr* expr) {
    const auto [entry, added] = numbers.emplace(expr, found.size());
    if (added) found.push_back(expr);
    return entry->second;
  };

  std::string text = "digraph texkiln {\n  rankdir=LR;\n  node [shape=box];\n";
  for (const PlannedOutput& planned : plan.all_outputs()) {
    const std::string name = dot_string("out " + planned.output->name);
    text += fmt::format("  {} [shape=ellipse];\n  n{} -> {};\n", name,
                        number_of(planned.output->value), name);
  }
  for (std::size_t n = 0; n < found.size(); ++n) {
    const Expr& expr = *found[n];
    std::string label = names[&expr] + (expr.node != nullptr ? std::string(expr.node->name)
                                        : expr.has_call      ? describe(expr)
                                                             : spell(expr));
    for (std::size_t i = 0; expr.has_call && i < expr.items.size(); ++i) {
      const Expr* item = expr.items[i];
      const std::string role =
          expr.node != nullptr ? std::string(expr.node->parameters[i].name) : std::to_string(i);
      if (item != nullptr && item->has_call) {
        text += fmt::format("  n{} -> n{} [label={}];\n", number_of(item), n, dot_string(role));
      } else if (item != nullptr && expr.item_spans[i].begin != expr.span.begin) {
        label += fmt::format("\n{}={:.40}", role, spell(*item));
      }
    }
    text += fmt::format("  n{} [label={}];\n", n, dot_string(label));
  }
  return text + "}\n";
}

}  // namespace texkiln
