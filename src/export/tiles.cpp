#include "export/tiles.h"

#include "base/make_error.h"

namespace texkiln {
namespace {

constexpr std::int64_t kMaxTiles = 1 << 20;

/// On a vertex grid, neighbours share their edge.
int tile_edge(int pixels, int count, int shared, std::string_view name) {
  const int steps = pixels - shared;
  if (steps >= count && steps % count == 0) return steps / count + shared;
  const int below = steps / count * count + shared;
  throw bad_input("a {} of {} does not divide into {} tiles{}; the nearest that do: {}{}", name,
                  pixels, count, shared != 0 ? " that share their edges" : "",
                  below > shared ? fmt::format("{} and ", below) : "", below + count);
}

}  // namespace

std::array<int, 2> tile_size(const Canvas& canvas, std::array<int, 2> tiles) {
  if (tiles[0] < 1 || tiles[1] < 1 || std::int64_t{tiles[0]} * tiles[1] > kMaxTiles) {
    throw bad_input("--tiles must make from 1 to {} tiles, not {}x{}", kMaxTiles, tiles[0],
                    tiles[1]);
  }
  const int shared = canvas.vertex_grid ? 1 : 0;
  return {tile_edge(canvas.width, tiles[0], shared, "width"),
          tile_edge(canvas.height, tiles[1], shared, "height")};
}

void check_shard(std::array<int, 2> shard) {
  if (shard[0] >= 0 && shard[0] < shard[1]) return;
  throw bad_input("--shard I/N counts I from 0 to N - 1, so {}/{} is no shard", shard[0], shard[1]);
}

std::vector<Tile> list_tiles(const Canvas& canvas, const FileOptions& files,
                             const std::optional<Rect>& window, bool count_upwards) {
  if (!files.tiles) {
    if (files.only) throw bad_input("--only needs --tiles");
    if (files.shard && !files.seeds)
      throw bad_input("--shard needs --tiles, --seeds, --vary or several sources");
    return {{window}};
  }
  if (window) throw bad_input("--tiles cuts the whole canvas, so it cannot go with --window");
  if (files.only && files.shard) throw bad_input("--only and --shard cannot go together");
  const auto [across, down] = *files.tiles;
  const auto [width, height] = tile_size(canvas, *files.tiles);
  const auto [shard, shards] = files.shard.value_or(std::array{0, 1});
  check_shard({shard, shards});

  const int shared = canvas.vertex_grid ? 1 : 0;
  std::vector<Tile> tiles;
  for (int y = 0; y < down; ++y) {
    for (int x = 0; x < across; ++x) {
      const std::array number = {x, count_upwards ? down - 1 - y : y};
      if (files.only && number != *files.only) continue;
      const Rect area{x * (width - shared), y * (height - shared), width, height};
      tiles.push_back({area, number, (y * across + x) % shards == shard});
    }
  }
  if (tiles.empty()) {
    throw bad_input("there is no tile {},{}; they run from 0,0 to {},{}", (*files.only)[0],
                    (*files.only)[1], across - 1, down - 1);
  }
  return tiles;
}

}  // namespace texkiln
