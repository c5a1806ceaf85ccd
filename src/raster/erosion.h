// Erosion by rivers: branching valleys, sharp ridges, and sediment on the valley floors.
#pragma once

#include <cstdint>
#include <optional>

#include "base/plane.h"
#include "raster/terrain_grid.h"

namespace texkiln {

/// Only the sea level has a unit, so the same settings suit any extent and any scale of height.
struct ErosionSettings {
  /// How long the rivers work, from 0 (no change) to 2 (worn-down hills). Near 0.3 they cut gullies
  /// and leave plateaus standing; at 1 they remake the land as ridges and valleys. From 0.1
  /// up, every pit is breached or filled.
  double strength = 1;
  /// How much of the eroded rock settles on valley floors and at the feet of slopes, from 0 (none)
  /// to 1.
  double deposition = 0.5;
  /// How much the slopes creep, from 0 (crisp gullies and ridges) to 1 (rounded hills).
  double smoothing = 0.25;
  /// Rivers end at this height. Ground at or below it is left alone, and the rest stays above it.
  std::optional<double> sea_level;
  /// Chooses among equally likely courses for the rivers.
  std::uint64_t seed = 0;
};

/// Both are null, or both are the size of the height and nowhere below 0. 1 is as usual.
struct ErosionFields {
  const Plane* erodibility = nullptr;
  const Plane* rain = nullptr;
};

/// Ground that is less erodible than this is drawn back towards where it began, and at 0 is there.
inline constexpr float kAlmostFixed = 0.05F;

struct Eroded {
  Plane height;
  Plane sediment;  ///< Its depth.
};

/// The eroded terrain, which stays within the lowest and highest of `height`. Water leaves by the
/// sea and by edges that do not wrap; with neither, it gathers at the lowest ground. The large
/// valleys are the same at any resolution, and a higher one adds smaller ones.
Eroded erode(const Plane& height, const TerrainGrid& grid, const ErosionSettings& settings,
             const ErosionFields& fields, Workers workers);

/// The memory that `erode` takes, with its result but not its input.
int erosion_bytes_per_cell();

}  // namespace texkiln
