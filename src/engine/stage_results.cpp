#include "engine/stage_results.h"

#include <algorithm>

#include "engine/chunk_cache.h"
#include "raster/interpolate.h"

namespace texkiln {
namespace {

/// How many windows and canvases a plane may be read over. The widest blur reads about 120.
constexpr double kCanvasesRead = 256;

}  // namespace

StageResults::StageResults(Simd simd) : simd_(simd) {}
StageResults::~StageResults() = default;

void StageResults::start_pass(double points) {
  caches_.clear();
  max_points_ = 0x1p27 + kCanvasesRead * points;
}

PlaneReader StageResults::reader_of(const Stage& stage, const std::int64_t& slice) {
  if (stage.kind != Stage::Kind::on_demand) {
    const Plane& plane = *whole_.at(&stage);
    const bool repeats = stage.kind == Stage::Kind::whole;
    const std::array periods = {repeats && stage.grid.x.wraps ? plane.width : 0,
                                repeats && stage.grid.y.wraps ? plane.height : 0};
    return [&plane, periods](int /*channel*/, const Rect& rect, MutableView out) {
      read_plane(plane, periods, rect, out);
    };
  }
  const std::lock_guard lock(mutex_);
  std::unique_ptr<ChunkCache>& cache = caches_[stage.digest];
  if (!cache) {
    const double side =
        static_cast<double>(std::max(stage.grid.x.pixels, stage.grid.y.pixels)) * stage.samples;
    cache = std::make_unique<ChunkCache>(stage, max_points_ + kCanvasesRead * side * side, *this,
                                         simd_);
  }
  return [chunks = cache.get(), &slice](int channel, const Rect& rect, MutableView out) {
    chunks->read(channel, rect, slice, out);
  };
}

PlaneReader StageResults::reader_of(Value value, const Grid& grid, const std::int64_t& slice) {
  return reader_of({.name = "a wide halo",
                    .grid = grid,
                    .inputs = {value},
                    .digest = digest_of(value->digest, grid.digest())},
                   slice);
}

}  // namespace texkiln
