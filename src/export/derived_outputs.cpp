#include "export/derived_outputs.h"

#include <algorithm>

#include "nodes/registry.h"

namespace texkiln {

const Graph::Output* output_playing(const Graph& graph, const Role& role) {
  const auto found =
      std::ranges::find_if(graph.outputs, [&](const auto& one) { return one.plays(role); });
  return found != graph.outputs.end() ? &*found : nullptr;
}

bool DerivedOutputs::has_surface() const {
  return std::ranges::any_of(
      std::array{role::kOrm, role::kOcclusion, role::kRoughness, role::kMetallic},
      [&](const Role& role) { return output_playing(graph_, role) != nullptr; });
}

const Graph::Output& DerivedOutputs::orm() {
  const Graph::Output* own = output_playing(graph_, role::kOrm);
  if (own != nullptr && own->value->type->channels == 3) return *own;
  return output(role::kOrm.name, call("pack",
                                      {part_of_surface(role::kOcclusion, 0, 1),
                                       part_of_surface(role::kRoughness, 1, 0.5),
                                       part_of_surface(role::kMetallic, 2, 0)},
                                      {PixelType::data, 3}));
}

const Graph::Output& DerivedOutputs::unity_mask(bool with_detail) {
  const Graph::Output* detail = with_detail ? output_playing(graph_, role::kDetail) : nullptr;
  const Expr* smoothness =
      call("-", {number(1), part_of_surface(role::kRoughness, 1, 0.5)}, kNumber);
  return output(
      role::kUnityMask.name,
      call("pack",
           {part_of_surface(role::kMetallic, 2, 0), part_of_surface(role::kOcclusion, 0, 1),
            detail != nullptr ? detail->value : number(0), smoothness},
           {PixelType::data, 4}));
}

const Graph::Output& DerivedOutputs::plane() { return output("plane", number(0)); }

const Expr* DerivedOutputs::part_of_surface(const Role& role, int orm_channel, double neutral) {
  if (const Graph::Output* own = output_playing(graph_, role)) return own->value;
  const Graph::Output* orm = output_playing(graph_, role::kOrm);
  if (orm == nullptr || orm_channel >= orm->value->type->channels) return number(neutral);
  return call(std::array{".r", ".g", ".b"}[orm_channel], {orm->value}, kNumber);
}

const Expr* DerivedOutputs::number(double value) {
  return &expressions_.emplace_back(Expr{.type = kNumber, .number = value});
}

const Expr* DerivedOutputs::call(std::string_view node, std::vector<const Expr*> arguments,
                                 Type type) {
  Expr expr{.kind = Expr::Kind::call, .type = type, .node = built_in_nodes().find(node)};
  for (const Expr* argument : arguments) {
    expr.depth = std::max(expr.depth, argument->depth + 1);
    expr.has_raster |= argument->has_raster;
  }
  expr.has_call = true;
  expr.items = std::move(arguments);
  expr.items.resize(expr.node->parameters.size());
  expr.item_spans.resize(expr.items.size());
  return &expressions_.emplace_back(std::move(expr));
}

const Graph::Output& DerivedOutputs::output(std::string_view name, const Expr* value) {
  return outputs_.emplace_back(
      Graph::Output{.name = std::string(name), .value = value, .is_derived = true});
}

}  // namespace texkiln
