// What each name in a preset refers to, and which argument goes to which parameter.
#pragma once

#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "graph/node.h"
#include "graph/syntax.h"

namespace texkiln {

/// The deepest that expressions may lie inside one another, through names and calls.
inline constexpr int kMaxGraphDepth = 20'000;

/// What a call invokes: a function of the preset, or a node.
struct Callee {
  const Definition* function = nullptr;
  const Node* node = nullptr;
};

class Names {
 public:
  /// Checks every name, parameter and cycle in `root` and the files that it uses, whether or not an
  /// output needs them.
  Names(const Module& root, const Registry& registry);

  /// Null if the name is not one of the preset's, as seen from `module`.
  [[nodiscard]] const Definition* find_value(const Module& module, std::string_view name) const;
  [[nodiscard]] Callee find_callee(const Module& module, const Syntax& call) const;

  /// The arguments for each parameter of the callee: one or none, or any number for Takes::rest.
  [[nodiscard]] static std::vector<std::vector<const Syntax*>> bind(const Syntax& call,
                                                                    const Callee& callee);

  /// Every value and function, each after those that it refers to.
  [[nodiscard]] const std::vector<const Definition*>& in_order() const { return order_; }
  /// The root, then the files that it uses.
  [[nodiscard]] const std::vector<const Module*>& modules() const { return modules_; }

 private:
  using Table = std::map<std::string_view, const Definition*>;
  struct Scope {
    Table values;
    Table functions;
  };

  const Scope& scope_of(const Module& module);
  void check(const Definition& definition, Span used_at, int depth);
  void check(const Syntax& syntax, const Module& module, std::span<const Named> locals, int depth);
  [[nodiscard]] Error unknown(const Syntax& syntax, const Module& module,
                              std::span<const Named> locals) const;

  const Registry& registry_;
  std::unordered_map<const Module*, Scope> scopes_;
  std::unordered_map<const Definition*, bool> finished_;
  std::vector<const Definition*> order_;
  std::vector<const Module*> modules_;
};

}  // namespace texkiln
