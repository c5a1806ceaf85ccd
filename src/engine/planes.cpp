#include "engine/planes.h"

#include "engine/chunk_cache.h"
#include "raster/interpolate.h"

namespace texkiln {

Planes::Planes(Simd simd) : simd_(simd) {}
Planes::~Planes() = default;

void Planes::start_pass(double points) {
  caches_.clear();
  // The widest blur reads 81 times the canvas.
  max_points_ = 0x1p27 + 256 * points;
}

PlaneReader Planes::reader_of(const Stage& stage, const std::int64_t& slice) {
  if (stage.kind != Stage::Kind::on_demand) {
    const Plane& plane = whole_.at(&stage);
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
    const double canvas = static_cast<double>(stage.grid.x.pixels * stage.samples) *
                          static_cast<double>(stage.grid.y.pixels * stage.samples);
    const bool is_wide = stage.samples > 1;  // Only these reach far beyond the window.
    cache = std::make_unique<ChunkCache>(stage, max_points_ + (is_wide ? 256 * canvas : 0), *this,
                                         simd_);
  }
  return [chunks = cache.get(), &slice](int channel, const Rect& rect, MutableView out) {
    chunks->read(channel, rect, slice, out);
  };
}

PlaneReader Planes::reader_of(Value value, const Grid& grid, const std::int64_t& slice) {
  return reader_of({.name = "a wide halo",
                    .grid = grid,
                    .inputs = {value},
                    .digest = digest_of(value->digest, grid.digest())},
                   slice);
}

}  // namespace texkiln
