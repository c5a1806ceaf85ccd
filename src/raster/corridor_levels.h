// The levels of a road or a river along its line, from the ground that it crosses.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/corridor.h"

namespace texkiln {

struct CorridorProfile {
  std::vector<float> levels;  ///< For each station; none if there can be none.
  float steepest = 0;         ///< As in CorridorLevels.
  double most_climb = 0;      ///< That a road of this line could make from end to end.
};

/// Two stations that are near enough for their banks to meet.
struct StationPair {
  int first = 0;
  int second = 0;  ///< Further along the line.
};

/// None if there are more than `most`.
std::optional<std::vector<StationPair>> near_stations(const Corridor& corridor, std::size_t most);

/// The first station of a piece that crosses or touches another, other than the next.
std::optional<int> self_crossing(const Corridor& corridor, std::span<const StationPair> pairs);

/// As near the ground as `max_grade` allows, with cut and fill in balance, and on it at both ends.
/// Where the road doubles back or crosses itself, it is level.
CorridorProfile road_profile(const Corridor& corridor, std::span<const StationPair> pairs,
                             std::span<const float> ground, double max_grade);

/// Never above the ground, and never climbing.
CorridorProfile river_profile(const Corridor& corridor, std::span<const StationPair> pairs,
                              std::span<const float> ground);

}  // namespace texkiln
