#include "raster/restraints.h"

#include "raster/resample.h"

namespace texkiln {

Restraints::Restraints(const ErosionFields& fields, int width, int height, const TerrainGrid& grid,
                       int threads)
    : freedom(width, height, 1),
      erodibility(resample(*fields.erodibility, width, height, grid, {threads})),
      rain(resample(*fields.rain, width, height, grid, {threads})) {
  const Plane& fine = *fields.erodibility;
  for (int y = 0; y < fine.height; ++y) {
    for (int x = 0; x < fine.width; ++x) {
      float& least = freedom.at(x * width / fine.width,
                                static_cast<int>(std::int64_t{y} * height / fine.height));
      least = std::min(least, fine.at(x, y) / kAlmostFixed);
    }
  }
  // Larger values would only overflow: rivers already cut as fast as they can.
  constexpr float kMost = 1e6F;
  for (std::size_t cell = 0; cell < rain.values.size(); ++cell) {
    erodibility.values[cell] =
        std::clamp(erodibility.values[cell], 0.0F, kMost) * freedom.values[cell];
    rain.values[cell] = std::clamp(rain.values[cell], 0.0F, kMost);
  }
}

}  // namespace texkiln
