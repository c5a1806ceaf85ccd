// The results of stages, which all the threads of a bake share.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "engine/execute.h"
#include "engine/schedule.h"
#include "ir/program.h"

namespace texkiln {

class ChunkCache;
struct ChunkBudget;

/// The stage that stands for steps that are `shared`.
Stage shared_stage(std::span<const Value> values, const Grid& grid);

class StageResults {
 public:
  explicit StageResults(Simd simd);
  ~StageResults();

  /// For statistics and whole stages, which are computed before any pass that reads them.
  [[nodiscard]] bool has(const Stage& stage) const { return whole_.contains(&stage); }
  /// Null if it is not one of those.
  [[nodiscard]] const Plane* find(const Stage* stage) const {
    const auto found = whole_.find(stage);
    return found != whole_.end() ? found->second.get() : nullptr;
  }
  void keep(const Stage& stage, std::shared_ptr<const Plane> plane) {
    whole_[&stage] = std::move(plane);
  }

  /// Forgets every chunk. The next pass covers this many points, which bounds what it may ask for.
  void start_pass(double points, const Schedule& schedule);

  /// A reader lasts until the next pass starts.
  PlaneReader reader_of(const Stage& stage);
  /// For a step that is `shared`. It reads that step's value, whatever channel it is asked for.
  PlaneReader reader_of(const Tape& tape, Value value, const Grid& grid);

 private:
  Simd simd_;
  double max_points_ = 0;
  Rect shared_area_;
  std::size_t shared_chunks_ = 0;
  std::unique_ptr<ChunkCache> shared_together_;
  std::unordered_map<const Stage*, std::shared_ptr<const Plane>> whole_;
  std::unique_ptr<ChunkBudget> budget_;
  std::mutex mutex_;
  std::unordered_map<Digest, std::unique_ptr<ChunkCache>, Digest::Hasher> caches_;
};

}  // namespace texkiln
