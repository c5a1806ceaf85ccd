// Whether the tiles of a landscape meet. Files are tiles if their names differ only in numbers
// written like `_x0_y1` or `_0_1`.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "verify/inspect/seams.h"

namespace texkiln {

/// What is kept of a picture to see whether it meets its neighbours. Index 0 is x and 1 is y.
struct TileEdges {
  std::filesystem::path path;
  ImageInfo info;
  double rounding = 0;  ///< From rounding_step.
  std::array<AxisEnds, 2> ends;
  std::array<AxisFacts, 2> axes;
};

struct Crack {
  std::filesystem::path first;  ///< The tile to the left, or whose last row is at the crack.
  std::filesystem::path second;
  int axis = 0;
  bool mismatch = false;  ///< The two differ in size or samples, so nothing below was measured.
  double mean_step = 0;   ///< Across the crack, in sample units.
  double inner_step = 0;  ///< Beside it.
  double largest_step = 0;
  int largest_at = 0;  ///< The row or column along the crack.
};

struct TileSet {
  std::string pattern;  ///< The files' path, with {x} and {y}.
  int tiles = 0;
  int joints = 0;             ///< Pairs of neighbours.
  bool shared_edges = false;  ///< Neighbours hold the same line of pixels, as on a vertex grid.
  /// The second number grows towards the files' first rows, as Unity's Z does in north-up images.
  bool numbered_upwards = false;
  std::vector<Crack> cracks;
};

bool is_named_as_tile(const std::filesystem::path& path);

/// The sets that have at least one pair of neighbours, in the order of their patterns.
std::vector<TileSet> check_tile_sets(std::span<const TileEdges> tiles);

}  // namespace texkiln
