// Runs a tape over one block at a time. One interpreter serves one thread.
#pragma once

#include <vector>

#include "engine/execute.h"
#include "ir/tape.h"
#include "kernels/fused.h"

namespace texkiln {

class ScatterRunner;
class StageResults;

class Interpreter {
 public:
  /// Blocks may be up to max_width × max_height. The tape and planes must outlive this.
  Interpreter(const Tape& tape, const Grid& grid, int max_width, int max_height,
              StageResults& stage_results, Simd simd);
  ~Interpreter();
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  /// The views last until the next call.
  std::span<const View> run(const Rect& block, Sheet sheet);
  /// At one position, for a tape that has no halos.
  std::span<const View> run_at(const std::array<double, 4>& position);

  /// At any columns and rows, for a tape that has no halos. `given` is as in Call.
  std::span<const View> run_on(const Block& pixels, Sheet sheet, std::span<const View> given = {});

  static double bytes_needed(const Tape& tape, int max_width, int max_height);

 private:
  void add_run(std::span<const Step> run);
  std::span<const View> run_steps(const Rect& block, const Block& positions, Sheet sheet,
                                  std::span<const View> given);

  const Tape& tape_;
  Grid grid_;
  Simd simd_;
  std::vector<float> memory_;
  std::vector<MutableView> registers_;  ///< Each at the block's first pixel.
  std::vector<PlaneReader> readers_;    ///< For each step.
  std::vector<const Plane*> planes_;    ///< The same, where it reads a whole stage.
  std::vector<double> xs_;              ///< From the far side of the widest margin.
  std::vector<double> ys_;
  std::vector<std::unique_ptr<ScatterRunner>> scatters_;  ///< For each step that is one, in order.
  std::vector<FusedStep> fused_;  ///< For each step that is in a run, in order.
  std::vector<WorleyExtra> extras_;
  std::vector<MutableView> outs_;
  std::vector<View> inputs_;
  std::vector<View> results_;
  Scratch scratch_;
};

}  // namespace texkiln
