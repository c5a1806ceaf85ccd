// What a node uses to stand for other expressions, as those that take or give materials do.
#pragma once

#include <string_view>
#include <vector>

#include "graph/node.h"

namespace texkiln {

class Composer {
 public:
  virtual ~Composer() = default;

  /// A call with these arguments, by position. Those that are null or left off take their defaults.
  virtual const Expr& call(const Node& node, std::vector<const Expr*> arguments, Span span) = 0;
  /// The built-in node of that name, whatever the preset has defined.
  [[nodiscard]] virtual const Node& node(std::string_view name) const = 0;
  const Expr& call(std::string_view name, std::vector<const Expr*> arguments, Span span) {
    return call(node(name), std::move(arguments), span);
  }

  virtual const Expr& number(double value, Span span) = 0;
  virtual const Expr& text(const std::string& value, Span span) = 0;
  virtual const Expr& material(Material material, Span span) = 0;
  /// The list or range with these items in place of its own.
  virtual const Expr& with_items(const Expr& list, std::vector<const Expr*> items) = 0;

  /// The outputs and other values of the preset that `name` names, with these values for its
  /// params. `enter` is applied to each that varies, and to what its assertions compare.
  virtual Material instantiate(const Expr& name, const std::vector<Member>& params,
                               const std::vector<Span>& spans,
                               const std::function<const Expr&(const Expr&)>& enter) = 0;
};

}  // namespace texkiln
