// A tape is the instructions that some results need, in order, each with a register to write to.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "ir/program.h"

namespace texkiln {

/// Space for one value over a block and a margin round it.
struct Register {
  Halo margin;
  bool uniform = false;  ///< One row stands for all.
  bool passing =
      false;  ///< It is read only within its run of steps, so it holds only a few vectors.

  friend auto operator<=>(const Register&, const Register&) = default;
};

struct ScatterTapes;

struct Step {
  Value value;
  std::vector<int> inputs;  ///< Registers.
  int out = 0;
  Halo margin;  ///< How far round the block it is evaluated, for the halos of later steps.
  /// The value is not computed here but copied from chunks that all threads share. That changes no
  /// pixel; it spares a wide halo from being evaluated again for every block.
  bool shared = false;
  /// For a scatter, which writes to the registers that this names, and not to `out`.
  std::shared_ptr<const ScatterTapes> scatter;
  /// On the first of a run of arithmetic (kernels/fused.h), the length of that run.
  int run = 0;
  bool is_stored = true;  ///< False if only the next step of its run reads it.
  /// For Worley noise: the other features that its search gives, and their registers.
  std::vector<std::pair<WorleyNoise::Feature, int>> features;
};

struct Tape {
  std::vector<Step> steps;
  std::vector<Register> registers;
  std::vector<int> results;  ///< The register of each result.
  Halo margin;               ///< The widest of any register.
  /// The values of the shared steps, if they are the channels of one plane. If this is empty, each
  /// has a plane to itself, which other tapes may read too.
  std::vector<Value> shared_together;
};

/// The channels of one scatter that a tape needs.
struct ScatterTapes {
  Tape properties;
  Tape
      body;  ///< Its results are the channels, and then the opacity and height where there are any.
  std::vector<Value> channels;
  std::vector<int> outs;  ///< The register of each, in the outer tape.
};

Tape make_tape(std::span<const Value> results);

/// The same with `shared_together`, which holds up to so many companions too (ir/companions.h).
Tape make_tape_sharing(std::span<const Value> results, int most_companions);

/// The values that `results` need, themselves included, in order. Stages' inputs are left out.
std::vector<Value> dependencies(std::span<const Value> results);

}  // namespace texkiln
