// Instructions that give one figure for a whole grid.
#pragma once

#include "graph/lowering.h"

namespace texkiln {

enum class Statistic { least, greatest, mean };

/// `input` must have been lowered for grid.refined(samples).
inline Value add_statistic(Value input, Statistic which, const Grid& grid, int samples, Span span) {
  if (input->uniform) return input;
  Program& program = *input.program;
  return program.add({
      .name = "statistic",
      .digest = digest_of(which),
      .run =
          [which](const Call& call) {
            float value = 0;
            call.read_stage(0, {static_cast<int>(which), 0, 1, 1}, {&value, 0});
            fill(call, value);
          },
      .stage =
          program.add(Stage{Stage::Kind::statistics, "statistics", span, grid, samples, {input}}),
      .uniform = true,
  });
}

}  // namespace texkiln
