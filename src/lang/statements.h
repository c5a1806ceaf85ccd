// Parses the statements of one file.
#pragma once

#include "graph/syntax.h"

namespace texkiln {

/// Fills in `module` from its source. The files that it uses are named but not loaded.
void parse_module(Module& module);

/// For a source that is one expression and nothing else, which becomes its one definition.
void parse_lone_expression(Module& module);

}  // namespace texkiln
