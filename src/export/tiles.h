// Cutting a canvas into tiles, and choosing among them.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "graph/canvas.h"
#include "texkiln/options.h"

namespace texkiln {

struct Tile {
  std::optional<Rect> window;   ///< None for the whole canvas.
  std::array<int, 2> number{};  ///< As its file name has it.
  bool in_shard = true;
};

/// Pixels across and down each tile. Refuses a size that does not divide, naming the nearest that
/// do.
std::array<int, 2> tile_size(const Canvas& canvas, std::array<int, 2> tiles);

/// Refuses {I, N} unless I is from 0 to N - 1.
void check_shard(std::array<int, 2> shard);

/// In reading order. Without `tiles`, the one tile is the window.
std::vector<Tile> list_tiles(const Canvas& canvas, const FileOptions& files,
                             const std::optional<Rect>& window, bool count_upwards);

}  // namespace texkiln
