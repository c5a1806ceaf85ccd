#include "raster/flow.h"

#include "raster/drainage.h"

namespace texkiln {

Plane flow(const Plane& height, const TerrainGrid& grid, std::optional<double> sea_level,
           int threads) {
  const DefaultArithmetic arithmetic;
  constexpr int kNetworks = 16;
  Plane share(height.width, height.height);
  Drainage drainage;
  std::vector<std::int32_t> upstream;
  for (std::uint64_t network = 0; network < kNetworks; ++network) {
    route_water(height, {grid, static_cast<float>(sea_level.value_or(kNoSea)), network}, threads,
                drainage);
    count_upstream(drainage, upstream);
    for (std::size_t cell = 0; cell < upstream.size(); ++cell)
      share.values[cell] += static_cast<float>(upstream[cell]);
  }
  for (float& value : share.values) value /= static_cast<float>(kNetworks * upstream.size());
  return share;
}

int flow_bytes_per_cell() { return 24 + kDrainageBytesPerCell; }

}  // namespace texkiln
