// The instructions that a graph is lowered to.
//
// An instruction computes one float for each pixel of a block. It is a pure function of position,
// so a program holds each distinct one once, and any tape (tape.h) can be cut from the same
// program.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "base/plane.h"
#include "base/span.h"
#include "ir/grid.h"
#include "ir/operation.h"
#include "raster/terrain_grid.h"
#include "texkiln/image.h"

namespace texkiln {

/// A position-like quantity: a double-precision affine map of the pixel's position, plus a multiple
/// of a float that warps contribute.
struct Linear {
  Affine map;
  Value rest;
  double rest_scale = 0;
  /// How fast the displacement follows the pixel's x and y, where it stands for a whole frame of
  /// reference, as in an instance. It only tells how large a pixel is. A surface has z too.
  std::array<double, 3> nominal_slope{};
};

/// How a value behaves when the pixel moves by one period along each wrapped axis.
struct Periodicity {
  std::array<double, 3> drift{};  ///< It grows by this much, unless it is `broken`.
  bool broken = false;
  Span span;  ///< The expression to blame, where a node knows better than the caller.
  std::string_view problem;  ///< Literals; empty for a bare coordinate.
  std::string_view remedy;

  [[nodiscard]] bool tiles() const { return !broken && drift == std::array<double, 3>{}; }
};

/// Work that an instruction cannot do from its own block, and reads back as a plane.
struct Stage {
  enum class Kind {
    statistics,  ///< Three pixels: the least, greatest and mean value of the input on the grid.
    whole,       ///< What `process` makes of the inputs over the whole grid.
    on_demand,   ///< The inputs themselves, anywhere in the world, computed in chunks when read.
  };
  Kind kind = Kind::on_demand;
  std::string_view name;
  Span span;
  Grid grid;
  int samples = 1;  ///< Each pixel is the mean of samples × samples.
  std::vector<Value> inputs;
  std::function<Plane(std::span<const Plane>, Workers)> process;
  double bytes_per_cell = 0;  ///< What `process` needs at its peak.
  Digest digest;              ///< Of the settings of `process`; Program::add adds the rest.
  int layers = 1;  ///< Pictures in the result of `process`, one below another; each is a channel.
  std::optional<std::array<int, 2>> result_size;  ///< Of what `process` makes, if not the grid's.

  /// Stages and wide halos inside one another beneath it.
  [[nodiscard]] int depth() const;
};

/// Past this, evaluating a halo for each block costs more than sharing it between blocks.
inline constexpr int kWidestPrivateHalo = 16;

struct Instruction {
  Operation operation;
  std::vector<Value> inputs;
  /// Starts with whatever keeps it apart from one that computes the same but is known differently.
  /// Program::add folds in the operation, inputs and stage, after which equal digests mean equal
  /// pixels, in this process or any other.
  Digest digest;
  const Stage* stage = nullptr;

  // What is known of the result. Program::add completes it from the inputs.
  bool uniform = false;  ///< The same at every pixel of one instance, so one row stands for all.
  std::optional<Linear> linear;  ///< For constants and coordinates.
  std::optional<Periodicity> periodicity;
  std::optional<double> cell;  ///< World units across a cell of its coarsest noise; 0 for none.
  int stage_depth = 0;         ///< Stages and wide halos inside one another beneath it.
  bool seeded = false;         ///< It depends on the seed that its tape is given.
  bool zero_mean = false;      ///< A plain signed noise.
  Halo halo;                   ///< That of the operation.
};

class Program {
 public:
  static constexpr std::size_t kMaxInstructions = 200'000;

  /// `periods` is the period of x, y and z in world units, or 0 where the canvas does not wrap.
  explicit Program(const std::array<double, 3>& periods) : periods_(periods) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// While this lives, instructions are for a canvas with other periods. They are known apart from
  /// the rest, since the same arithmetic may tile on one canvas and not on another.
  class OtherCanvas {
   public:
    OtherCanvas(Program& program, const std::array<double, 3>& periods)
        : program_(program),
          periods_(std::exchange(program.periods_, periods)),
          was_other_(std::exchange(program.is_on_other_canvas_, true)) {}
    ~OtherCanvas() {
      program_.periods_ = periods_;
      program_.is_on_other_canvas_ = was_other_;
    }
    OtherCanvas(const OtherCanvas&) = delete;
    OtherCanvas& operator=(const OtherCanvas&) = delete;

   private:
    Program& program_;
    std::array<double, 3> periods_;
    bool was_other_;
  };

  /// Each returns the existing one if there is an equal one.
  Value add(Instruction instruction);
  const Stage* add(Stage stage);

  /// Kernels see the nearest float; positions use all of the double.
  Value constant(double value);
  Value input(op::Input::Slot slot);

  [[nodiscard]] const Instruction& operator[](std::uint32_t id) const { return instructions_[id]; }
  [[nodiscard]] std::size_t size() const { return instructions_.size(); }
  [[nodiscard]] const std::array<double, 3>& periods() const { return periods_; }

 private:
  std::array<double, 3> periods_;
  bool is_on_other_canvas_ = false;
  std::deque<Instruction> instructions_;
  std::unordered_map<Digest, std::uint32_t, Digest::Hasher> ids_;
  std::unordered_map<Digest, Stage, Digest::Hasher> stages_;
};

inline const Instruction* Value::operator->() const { return &(*program)[id]; }

std::optional<double> constant_of(Value value);

/// What any function of these values is: periodic if they all are, and otherwise broken.
Periodicity periodicity_of_function(std::span<const Value> inputs);

}  // namespace texkiln
