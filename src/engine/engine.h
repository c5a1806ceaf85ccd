// Runs passes, and before each the whole-canvas stages that it reads. It knows no node and no
// format.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "engine/pass.h"
#include "engine/stage_results.h"

namespace texkiln {

/// Keeps the results of stages from one run to the next.
struct StageStore {
  std::function<std::optional<Plane>(const Digest&)> load;
  std::function<void(const Digest&, const Plane&)> save;
};

struct EngineOptions {
  int threads = 1;
  int block = 0;  ///< 0 has one chosen for each pass.
  Simd simd = Simd::scalar;
  std::optional<StageStore> store;
  /// Told the name of a stage, or "" for a pass, and the share of it that is done.
  std::function<void(std::string_view, double)> progress;
};

struct PassPlan {
  Schedule schedule;
  std::vector<const Stage*> stages;  ///< Of every kind, each after those that it reads.
  double bytes = 0;                  ///< At the peak, with the stages not yet computed.
};

class Engine {
 public:
  explicit Engine(EngineOptions options)
      : options_(std::move(options)), stage_results_(options_.simd) {}

  [[nodiscard]] PassPlan plan(const Pass& pass) const { return plan(pass, options_.threads); }

  /// The plan with as many threads as fit in memory beside `other_bytes`; refuses if one does not.
  PassPlan admit(const Pass& pass, double other_bytes = 0) const;
  /// Admits the pass and computes its stages.
  Schedule prepare(const Pass& pass, double other_bytes = 0);

  std::vector<OutputSummary> run(const Pass& pass, const Schedule& schedule);
  std::vector<OutputSummary> run(const Pass& pass) { return run(pass, prepare(pass)); }

  /// Of values that are the same at every pixel.
  std::vector<float> evaluate_uniform(std::span<const Value> values);

  /// The picture of the pass's outputs, which need no sinks, in memory.
  std::vector<std::vector<float>> run_to_memory(Pass pass);

 private:
  [[nodiscard]] PassPlan plan(const Pass& pass, int threads) const;
  void compute_stages(std::span<const Stage* const> stages);
  void compute_statistics(std::span<const Stage* const> batch);
  void compute_whole(const Stage& stage);
  std::vector<OutputSummary> run_stage(const Pass& pass, const Stage& stage);
  void finish(const Stage& stage, Plane result);

  EngineOptions options_;
  StageResults stage_results_;
};

}  // namespace texkiln
