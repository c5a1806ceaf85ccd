// Turns syntax into expressions of the graph: inlines functions, folds constants and checks types.
// Constants are folded in double, and rounded to float only where they meet a pixel.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "graph/graph.h"
#include "graph/names.h"

namespace texkiln {

class Expander {
 public:
  Expander(const Names& names, const Registry& registry, Graph& graph)
      : names_(names), registry_(registry), graph_(graph) {}

  /// Every name in `syntax` must have been defined.
  const Expr& expand(const Syntax& syntax, const Module& module) { return visit(syntax, {module}); }
  /// Keeps the outermost call even if it is constant, so that its operands can be reported.
  const Expr& expand_unfolded(const Syntax& syntax, const Module& module);

  void define(const Definition& definition, const Expr& value) { values_[&definition] = &value; }
  [[nodiscard]] const Expr& value_of(const Definition& definition) const {
    return *values_.at(&definition);
  }

  const Expr& make_text(const std::string& text, Span span);

 private:
  /// Where an expression stands: its file, and the arguments of the function that it is in.
  struct Frame {
    const Module& module;
    std::span<const Named> parameters;
    std::span<const Expr* const> arguments;
  };

  const Expr& visit(const Syntax& syntax, const Frame& frame);
  const Expr& visit_name(const Syntax& name, const Frame& frame);
  const Expr& visit_items(const Syntax& syntax, std::span<const Syntax* const> items,
                          const Frame& frame);
  const Expr& call_function(const Definition& function, const Syntax& call, const Frame& frame);
  const Expr& call_node(const Node& node, const Syntax& call, const Frame& frame, bool fold = true);
  const Expr& make_number(double number, Span span, std::optional<std::uint64_t> whole = {});
  const Expr& keep(Expr expr);

  const Names& names_;
  const Registry& registry_;
  Graph& graph_;
  std::unordered_map<const Definition*, const Expr*> values_;
  /// Made once each, however often their function is called.
  std::unordered_map<const Syntax*, const Expr*> literals_;
  std::map<std::pair<const Definition*, std::vector<const Expr*>>, const Expr*> calls_;
  int visits_ = 0;
  int depth_ = 0;
};

}  // namespace texkiln
