// Runs one operation over one block, by calling its kernel.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ir/operation.h"

namespace texkiln {

/// Copies a rectangle of one channel of a stage's result, which goes on past the canvas.
using PlaneReader = std::function<void(int channel, const Rect&, MutableView)>;

/// Memory that one thread's operations share.
struct Scratch {
  LatticeScratch lattice;
  std::vector<float> floats;
};

struct Call {
  Simd simd;
  Block block;
  std::span<const View> inputs;  ///< Valid over the block and the operation's halo.
  MutableView out;
  Scratch& scratch;
  const PlaneReader& read_stage;
};

void execute(const Operation& operation, const Call& call);

}  // namespace texkiln
