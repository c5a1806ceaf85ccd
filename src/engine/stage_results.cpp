#include "engine/stage_results.h"

#include <algorithm>

#include "engine/chunk_cache.h"
#include "raster/interpolate.h"

namespace texkiln {
namespace {

/// How many windows and canvases a plane may be read over. The widest blur reads about 120.
constexpr double kCanvasesRead = 256;

}  // namespace

Stage shared_stage(Value value, const Grid& grid) {
  return {.name = "a wide halo",
          .grid = grid,
          .inputs = {value},
          .digest = digest_of(value->digest, grid.digest())};
}

StageResults::StageResults(Simd simd) : simd_(simd) { start_pass(0, {}); }
StageResults::~StageResults() = default;

void StageResults::start_pass(double points, const Schedule& schedule) {
  caches_.clear();
  budget_ = std::make_unique<ChunkBudget>();
  budget_->most = static_cast<std::int64_t>(std::min(schedule.chunk_bytes, 0x1p62));
  max_points_ = 0x1p27 + kCanvasesRead * points + schedule.stage_points;
}

PlaneReader StageResults::reader_of(const Stage& stage) {
  if (stage.kind != Stage::Kind::on_demand) {
    const Plane& plane = *whole_.at(&stage);
    const bool repeats = stage.kind == Stage::Kind::whole;
    const int rows = plane.height / stage.layers;
    const std::array periods = {repeats && stage.grid.x.wraps ? plane.width : 0,
                                repeats && stage.grid.y.wraps ? rows : 0};
    return [&plane, periods, rows](int channel, const Rect& rect, Sheet /*sheet*/,
                                   MutableView out) {
      read_plane({plane.row(channel * rows), plane.width}, {plane.width, rows}, periods, rect, out);
    };
  }
  const std::lock_guard lock(mutex_);
  std::unique_ptr<ChunkCache>& cache = caches_[stage.digest];
  if (!cache) {
    const double side =
        static_cast<double>(std::max(stage.grid.x.pixels, stage.grid.y.pixels)) * stage.samples;
    cache = std::make_unique<ChunkCache>(stage, max_points_ + kCanvasesRead * side * side, *this,
                                         *budget_, simd_);
  }
  return [chunks = cache.get()](int channel, const Rect& rect, Sheet sheet, MutableView out) {
    chunks->read(channel, rect, sheet, out);
  };
}

PlaneReader StageResults::reader_of(Value value, const Grid& grid) {
  return reader_of(shared_stage(value, grid));
}

}  // namespace texkiln
