// The order of a tape's steps, and which of them are done together. Neither changes a pixel.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "ir/program.h"

namespace texkiln {

/// How a tape needs a value.
struct Need {
  Halo margin;
  int uses = 0;
  bool shared = false;  ///< As in Step.
};
using Needs = std::unordered_map<std::uint32_t, Need>;

struct StepGroup {
  enum class Kind {
    single,
    arithmetic,  ///< A run of it, all with one margin.
    scatter,     ///< The channels of one.
    worley,      ///< Features of one search. The first is that which searches furthest.
  };
  Kind kind = Kind::single;
  std::vector<Value> values;
};

/// Each of `order` that is used, after its inputs.
std::vector<StepGroup> group_steps(std::span<const Value> order, const Needs& needs);

}  // namespace texkiln
