#include "bake/point_sampler.h"

#include <cmath>

namespace texkiln {

PointSampler::PointSampler(const Graph& graph, const Graph::Output& output,
                           const EngineOptions& options)
    : baker_(graph, options, {.points = true}),
      values_(baker_.lower(output).channels),
      tape_(make_tape(values_)),
      interpreter_(tape_, {}, 1, 1,
                   baker_.engine().prepare_for_points(graph.canvas.grid(), values_, 1),
                   options.simd) {}

std::span<const float> PointSampler::at(const std::array<double, 4>& position) {
  std::array<double, 4> distances{};
  bool further = false;
  for (std::size_t a = 0; a < position.size(); ++a) {
    distances[a] = std::abs(position[a]);
    further = further || !checked_ || distances[a] > (*checked_)[a];
  }
  if (further) {
    baker_.check_reach(distances, 0);
    checked_ = distances;
  }

  channels_.clear();
  for (const View channel : interpreter_.run_at(position)) {
    if (!std::isfinite(*channel.origin)) return {};
    channels_.push_back(*channel.origin);
  }
  return channels_;
}

}  // namespace texkiln
