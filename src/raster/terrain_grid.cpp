#include "raster/terrain_grid.h"

#include <cmath>

#include "base/make_error.h"
#include "base/non_finite.h"

namespace texkiln {

HeightRange checked_range(const Plane& height, std::string_view simulation) {
  HeightRange range{height.values.front(), height.values.front()};
  for (int y = 0; y < height.height; ++y) {
    for (int x = 0; x < height.width; ++x) {
      const float value = height.at(x, y);
      if (!std::isfinite(value)) {
        throw NonFiniteError(
            bad_input("the input of {} is {} at its cell {},{}; give it finite heights", simulation,
                      std::isnan(value) ? "NaN" : "infinite", x, y));
      }
      range = {std::min(range.low, value), std::max(range.high, value)};
    }
  }
  return range;
}

UnitTerrain unit_terrain(const Plane& height, HeightRange range, std::optional<double> sea_level) {
  const bool has_sea = sea_level && *sea_level >= range.low;
  const double base = has_sea ? *sea_level : range.low;
  UnitTerrain unit{height, base, std::max(0.0, range.high - base), has_sea};
  for (float& value : unit.height.values) {
    value =
        value > base ? std::max(static_cast<float>((value - base) / unit.relief), 0x1p-100F) : 0;
  }
  return unit;
}

}  // namespace texkiln
