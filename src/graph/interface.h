// What a preset offers, whether it is baked or called: its outputs, and what its params may be.
#pragma once

#include "graph/expander.h"

namespace texkiln {

/// Of `module`, whose definitions `expander` has all been given.
std::vector<Graph::Output> outputs_of(const Module& module, const Names& names, Expander& expander);

/// One definition as outputs: itself, each member of a material, or none if it has no pixels.
std::vector<Graph::Output> as_outputs(const Definition& definition, const Names& names,
                                      Expander& expander);

/// Whether it can be worked out before any definition is.
bool is_literal(const Syntax& syntax);

/// Refuses a param's value that its `in` does not allow, at `blame`. Returns what follows `in`.
const Expr* check_allowed(const Definition& definition, Expander& expander, Span blame);

/// The values of a called preset that are not its members, as outputs.
std::vector<Graph::Output> other_values(const Expr& value);

}  // namespace texkiln
