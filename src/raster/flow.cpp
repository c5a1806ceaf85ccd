// The mean of several random drainage networks. They agree in valleys, where the result is a sharp
// line, and differ on open slopes, where it is a smooth sheet.
#include "raster/flow.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "raster/drainage.h"
#include "raster/resample.h"

namespace texkiln {
namespace {

constexpr int kNetworks = 16;

/// Adds faint hills of every size to the land, which give rivers a winding way across flats. The
/// hills are the same at any resolution, and together under 0.3% of the relief.
void roughen(UnitTerrain& terrain, const TerrainGrid& grid, int threads) {
  constexpr float kLift = 0.003F;  // Keeps the land above the sea, and above the lowest cell.
  std::vector<float>& height = terrain.height.values;
  const auto lowest = std::min_element(height.begin(), height.end());
  Plane hills(terrain.height.width, terrain.height.height, kLift);
  const double longest = std::max(hills.width, hills.height);
  float amplitude = 0.0005F;
  for (int count = 8; count < longest; count *= 2) {
    const Plane swell = random_swell(hills, longest / count, count, grid, threads);
    for (std::size_t i = 0; i < height.size(); ++i) hills.values[i] += amplitude * swell.values[i];
    amplitude *= 0.7F;
  }
  for (std::size_t i = 0; i < height.size(); ++i) {
    if (height[i] > 0 || !terrain.has_sea) height[i] += hills.values[i];
  }
  *lowest = 0;
}

}  // namespace

Plane flow(const Plane& height, const TerrainGrid& grid, std::optional<double> sea_level,
           int threads) {
  const DefaultArithmetic arithmetic;
  UnitTerrain terrain = unit_terrain(height, checked_range(height, "flow"), sea_level);
  roughen(terrain, grid, threads);

  std::vector<std::int64_t> total(height.values.size());
  Drainage drainage;
  std::vector<std::int32_t> upstream;
  for (std::uint64_t network = 0; network < kNetworks; ++network) {
    route_water(terrain.height, {grid, terrain.has_sea, network}, threads, drainage);
    count_upstream(drainage, upstream);
    for (std::size_t cell = 0; cell < total.size(); ++cell) total[cell] += upstream[cell];
  }
  Plane share(height.width, height.height);
  const double whole = kNetworks * static_cast<double>(total.size());
  for (std::size_t cell = 0; cell < total.size(); ++cell) {
    share.values[cell] = static_cast<float>(static_cast<double>(total[cell]) / whole);
  }
  return share;
}

int flow_bytes_per_cell() { return 18 + kDrainageBytesPerCell; }

}  // namespace texkiln
