// Water leaves each pit by its lowest pass, so it stands as high as the highest ground on its way.
#include "raster/lakes.h"

#include <algorithm>
#include <cmath>

#include "raster/drainage.h"

namespace texkiln {

Plane lake_levels(const Plane& height, const TerrainGrid& grid, std::optional<double> sea_level,
                  Workers workers) {
  const DefaultArithmetic arithmetic;
  const HeightRange range = checked_range(height, "lakes");
  Routing routing{
      .grid = grid, .has_sea = sea_level && *sea_level >= range.low, .rules_flats = true};
  if (routing.has_sea) {
    routing.sea_level = static_cast<float>(std::min<double>(*sea_level, range.high));
    if (routing.sea_level > *sea_level)
      routing.sea_level = std::nextafter(routing.sea_level, range.low);
  }
  Drainage drainage;
  route_water(height, routing, workers, drainage);
  Plane levels = height;
  float* level = levels.values.data();
  walk_upstream(drainage, workers.threads,
                [=](int cell, int next) { level[cell] = std::max(level[cell], level[next]); });
  for_each_cell(levels, workers.threads, [=, ground = height.values.data()](int cell) {
    level[cell] = level[cell] > ground[cell] ? level[cell] + 0.0F : kNoLake;
  });
  return levels;
}

}  // namespace texkiln
