// Which argument of a call goes to which parameter.
#pragma once

#include <optional>
#include <vector>

#include "graph/node.h"
#include "graph/syntax.h"

namespace texkiln {

/// What a call invokes: a function of the preset, or a node.
struct Callee {
  const Definition* function = nullptr;
  const Node* node = nullptr;
};

struct Binding {
  /// For each parameter of the callee: one or none, or any number for Takes::rest.
  std::vector<std::vector<const Syntax*>> arguments;
  /// A comma that was taken to part two arguments, though the call would also make sense if it were
  /// a decimal one, as in "translate(a, 0,5)".
  std::optional<Span> doubtful_comma;
  std::vector<const Named*> named;  ///< Those that went to a Takes::named parameter.
};

Binding bind_arguments(const Syntax& call, const Callee& callee);

}  // namespace texkiln
