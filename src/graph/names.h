// What each name in a preset refers to.
#pragma once

#include <map>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "graph/binding.h"

namespace texkiln {

/// The deepest that expressions may lie inside one another, through names and calls.
inline constexpr int kMaxGraphDepth = 20'000;

class Names {
 public:
  /// Checks every name, parameter and cycle in `root` and the files that it uses, whether or not an
  /// output needs them.
  Names(const Module& root, const Registry& registry);

  /// Null if the name is not one of the preset's, as seen from `module`.
  [[nodiscard]] const Definition* find_value(const Module& module, std::string_view name) const;
  [[nodiscard]] Callee find_callee(const Module& module, const Syntax& call) const;
  /// Whether any expression names it.
  [[nodiscard]] bool is_read(const Definition& value) const { return read_.contains(&value); }
  /// The definition in a built-in file that this one of the same name hides, or null.
  [[nodiscard]] const Definition* shadowed_by(const Definition& definition) const;
  /// Commas that were taken to part two numbers, but may have been meant as decimal ones.
  [[nodiscard]] const std::vector<Span>& doubtful_commas() const { return doubtful_commas_; }

  /// Whether it is a param that the root sees, and so one that can be set from outside.
  [[nodiscard]] bool is_settable(const Definition& definition) const;
  [[nodiscard]] std::vector<std::string> settable_params() const;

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
  void define(Table& table, const Definition& definition, Span blame);
  void check(const Definition& definition, Span used_at, int depth);
  void check(const Syntax& syntax, const Module& module, std::span<const Named> locals, int depth);
  [[nodiscard]] Error unknown(const Syntax& syntax, const Module& module,
                              std::span<const Named> locals) const;

  const Registry& registry_;
  std::unordered_map<const Module*, Scope> scopes_;
  std::unordered_map<const Definition*, bool> finished_;
  std::unordered_set<const Definition*> read_;
  std::unordered_map<const Definition*, const Definition*> shadowed_;
  std::vector<Span> doubtful_commas_;
  std::vector<const Definition*> order_;
  std::vector<const Module*> modules_;
};

}  // namespace texkiln
