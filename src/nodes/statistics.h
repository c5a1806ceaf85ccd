// Instructions that give one figure for a whole grid.
#pragma once

#include "graph/lowering.h"

namespace texkiln {

using Statistic = op::Statistic::Which;

/// `input` must have been lowered for grid.refined(samples).
inline Value add_statistic(Value input, Statistic which, const Grid& grid, int samples, Span span) {
  if (input->uniform) return input;
  Program& program = *input.program;
  return program.add({
      .operation = op::Statistic{which},
      .stage =
          program.add(Stage{Stage::Kind::statistics, "statistics", span, grid, samples, {input}}),
      .uniform = true,
  });
}

}  // namespace texkiln
