// Evaluates blocks of pixels, each as the mean of samples × samples points if it is asked to.
#pragma once

#include <vector>

#include "engine/interpreter.h"

namespace texkiln {

class Sampler {
 public:
  /// Blocks may be up to `edge` pixels square. The tape is for grid.refined(samples).
  Sampler(const Tape& tape, const Grid& grid, int samples, int edge, StageResults& stage_results,
          Simd simd);

  /// The views last until the next call.
  std::span<const View> run(const Rect& block, Sheet sheet);

  /// Averaging shortens unit vectors: this restores the three results from `first` on.
  void restore_unit_length(std::size_t first, const Rect& block);

  static double bytes_needed(const Tape& tape, int samples, int edge);

 private:
  void average(const Rect& part, int left, Sheet sheet);

  int samples_;
  int edge_;
  Interpreter interpreter_;
  std::vector<std::vector<double>> sums_;  ///< One row for each result.
  std::vector<Plane> means_;
  std::vector<View> views_;
};

}  // namespace texkiln
