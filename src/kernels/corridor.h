// Ground that is cut and filled to meet a level strip along a line, as for a road or a river.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/plane.h"
#include "kernels/simd.h"

namespace texkiln {

struct Corridor {
  /// Where its level is known. Between two stations the line is straight.
  struct Station {
    float x = 0;
    float y = 0;
  };
  struct Box {
    float left = 0, top = 0, right = 0, bottom = 0;
  };
  static constexpr int kGroup = 32;

  std::vector<Station> stations;  ///< At least two, and none the same as the last.
  std::vector<Box> groups;        ///< Round each run of kGroup pieces of the line.
  float width = 0;
  float bank_slope = 0;  ///< At the strip's edge. A bank steepens from there, to end within:
  float bank_width = 0;

  /// How far the ground may be above or below the strip, this far past its edge.
  [[nodiscard]] double bank_height(double past) const {
    return past > 0 ? bank_slope * past * bank_width / (bank_width - past) : 0;
  }
  /// From the line to the far side of a bank.
  [[nodiscard]] float reach() const { return 0.5F * width + bank_width; }
};

struct CorridorLevels {
  std::span<const float> levels;  ///< For each station.
  float steepest = 0;             ///< No two are further apart than this slope and the banks allow.
};

struct CorridorPoints {
  View x;
  View y;
  View ground;      ///< Empty, to get the distance to the line, up to the reach.
  MutableView out;  ///< May be any of those.
  int width = 0;
  int height = 0;
};

/// `levels` is called only if the corridor is near.
void shape_corridor(Simd simd, const Corridor& corridor, const CorridorPoints& points,
                    const std::function<CorridorLevels()>& levels);

}  // namespace texkiln
