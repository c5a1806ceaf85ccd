// Evaluates an output at single points of the world, on or off the pixels of the canvas.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "bake/baker.h"
#include "engine/interpreter.h"

namespace texkiln {

class PointSampler {
 public:
  /// The graph must outlive this.
  PointSampler(const Graph& graph, const Graph::Output& output, const EngineOptions& options);

  /// The channels at x, y, z and w, until the next call; none if any is NaN or infinite. Refuses a
  /// point that is too far from the origin to be exact.
  std::span<const float> at(const std::array<double, 4>& position);

 private:
  Baker baker_;
  Channels values_;
  Tape tape_;
  Interpreter interpreter_;
  std::vector<float> channels_;
  std::optional<std::array<double, 4>> checked_;  ///< Distances known to be within the limits.
};

}  // namespace texkiln
