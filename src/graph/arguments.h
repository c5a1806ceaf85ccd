// The arguments of one call of a node, by the names of its parameters.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "graph/graph.h"

namespace texkiln {

class Arguments {
 public:
  Arguments(const Expr& call, const Graph& graph) : call_(call), graph_(graph) {}

  /// Throws unless each argument is what its parameter takes.
  void validate() const;

  [[nodiscard]] const Expr& call() const { return call_; }
  [[nodiscard]] const Canvas& canvas() const { return graph_.canvas; }
  [[nodiscard]] ImageFiles& images() const { return *graph_.images; }

  /// Whether the node has such a parameter, and it was given or has a constant default.
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] const Expr& expr(std::string_view name) const { return *call_.items[index(name)]; }
  [[nodiscard]] Type type(std::string_view name) const { return *expr(name).type; }
  [[nodiscard]] const Parameter& parameter(std::string_view name) const {
    return call_.node->parameters[index(name)];
  }

  [[nodiscard]] double number(std::string_view name) const { return expr(name).number; }
  [[nodiscard]] double number_or(std::string_view name, double fallback) const {
    return has(name) ? number(name) : fallback;
  }
  [[nodiscard]] int whole(std::string_view name) const { return static_cast<int>(number(name)); }
  [[nodiscard]] bool flag(std::string_view name) const { return number(name) != 0; }
  [[nodiscard]] std::uint64_t seed(std::string_view name) const;
  /// Empty if the argument is absent.
  [[nodiscard]] std::vector<double> numbers(std::string_view name) const;

  template <class Enumeration = int>
  [[nodiscard]] Enumeration choice(std::string_view name) const {
    const std::vector<std::string>& words = parameter(name).choices;
    return static_cast<Enumeration>(std::find(words.begin(), words.end(), expr(name).text) -
                                    words.begin());
  }

  /// An error that points at the argument, or at the whole call if it was not given.
  [[nodiscard]] Error error(std::string_view name, std::string_view message,
                            std::string_view hint = {}) const;

  /// Its place among the call's items.
  [[nodiscard]] std::size_t index(std::string_view name) const;

 private:
  const Expr& call_;
  const Graph& graph_;
};

/// The Node::type of a node whose result has the type of its `src`.
inline Type type_of_source(const Arguments& arguments) { return arguments.type("src"); }

/// Whether it is a finite number that is known before any pixel is.
bool is_real(const Expr& expr);
/// Whether it is a range of two such numbers, the lower first.
bool is_constant_range(const Expr& expr);

}  // namespace texkiln
