// Bakes the expressions of one graph at one seed. What several of them share, such as an erosion,
// is computed once.
#pragma once

#include <optional>

#include "engine/engine.h"
#include "graph/lowering.h"
#include "platform/parallel.h"
#include "texkiln/options.h"

namespace texkiln {

/// Checks the options, and settles those that were left open. It leaves out the cache.
EngineOptions engine_options(const RunOptions& run);

class Baker {
 public:
  /// The graph must outlive this.
  Baker(const Graph& graph, EngineOptions engine, LoweringOptions lowering = {});

  /// Refuses what does not tile on a canvas that wraps, unless `must_tile` is false.
  Channels lower(const Expr& expr, bool must_tile = true);
  Channels lower(const Expr& expr, const Context& context);
  PassOutput lower(const Graph::Output& output);

  /// A pass over every slice of a window, by default the whole canvas. Refuses a window that is
  /// too large, or too far out for the outputs to be exact there.
  Pass pass(std::vector<PassOutput> outputs, const std::optional<Rect>& window = {});

  /// Refuses positions up to this far from the origin if a noise lowered so far cannot be exact
  /// there. `pitch` is the distance between pixels, or 0 for single points.
  void check_reach(const std::array<double, 4>& farthest, double pitch) const;

  std::vector<Image> bake(std::span<const Graph::Output* const> outputs,
                          const std::optional<Rect>& window = {});

  /// The least and greatest value of any channel on the whole canvas.
  std::array<double, 2> whole_range(const PassOutput& output);

  /// Throws a check_failed error that gives the measured values of every assertion that fails.
  void check_assertions();

  [[nodiscard]] const Graph& graph() const { return lowering_.graph(); }
  [[nodiscard]] std::uint64_t seed() const { return lowering_.root().seed; }
  [[nodiscard]] const Lowering& lowering() const { return lowering_; }
  [[nodiscard]] Lowering& lowering() { return lowering_; }
  [[nodiscard]] Engine& engine() { return engine_; }

 private:
  DefaultArithmetic arithmetic_;
  Program program_;
  Lowering lowering_;
  Engine engine_;
};

}  // namespace texkiln
