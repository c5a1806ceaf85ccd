// Runs one operation over one block, by calling its kernel.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "ir/program.h"

namespace texkiln {

/// Which of the pictures of a stage is meant. Within instances, each seed has its own.
struct Sheet {
  std::int64_t slice = 0;
  float seed = 0;
};

/// Copies a rectangle of one channel of a stage's result, which goes on past the canvas.
using PlaneReader = std::function<void(int channel, const Rect&, Sheet, MutableView)>;

/// Memory that one thread's operations share.
struct Scratch {
  LatticeScratch lattice;
  std::vector<float> floats;
  LocatedBlock located;
};

struct Call {
  Simd simd;
  Block block;
  std::span<const View> inputs;  ///< Valid over the block and the operation's halo.
  MutableView out;
  Scratch& scratch;
  const PlaneReader& read_stage;
  Sheet sheet;
  std::span<const View>
      given;  ///< To the tape, by op::Input::Slot. With none, its seed is the sheet's.
  const Plane* whole_stage = nullptr;  ///< What `read_stage` reads, if it was computed whole.
  std::span<const WorleyExtra> extras;
};

/// A scatter has tapes of its own, so scatter.h runs it instead.
void execute(Value value, const Call& call);

}  // namespace texkiln
