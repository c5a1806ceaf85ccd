// Receivers are drawn at random as in Fairfield and Leymarie, "Drainage networks from grid digital
// elevation models" (1991). Pits are joined by a minimum spanning tree of their passes, after
// Cordonnier, Bovy and Braun, "A versatile, linear complexity algorithm for flow routing in
// topographies with depressions" (2019).
#include "raster/drainage.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/hash.h"

namespace texkiln {
namespace {

using Cell = std::int32_t;

float sea_level_of(const Routing& routing) {
  return routing.has_sea ? 0 : -std::numeric_limits<float>::infinity();
}

/// A number in [0, 1) for a cell. It takes only 32-bit arithmetic, so it vectorises.
float chance(std::uint32_t seed, Cell cell) {
  std::uint32_t bits = (static_cast<std::uint32_t>(cell) ^ seed) * 0x9E3779B1;
  bits = (bits ^ (bits >> 15)) * 0x85EBCA6B;
  bits = (bits ^ (bits >> 13)) * 0xC2B2AE35;
  return static_cast<float>(static_cast<std::int32_t>(bits >> 8)) * 0x1p-24F;
}

/// Gives each cell a lower neighbour, with odds in proportion to the square of the slope to it.
/// Pits and outlets name themselves.
void draw_receivers(const Plane& height, const Routing& routing, int threads,
                    std::vector<Cell>& receivers) {
  const TerrainGrid& grid = routing.grid;
  const int width = height.width;
  const double aspect = grid.cell_width / grid.cell_height;
  const auto vertical = static_cast<float>(aspect * aspect);
  const float diagonal = vertical / (1 + vertical);
  const auto seed = static_cast<std::uint32_t>(mix_bits(routing.seed));
  const float sea_level = sea_level_of(routing);

  for_each_row(width, height.height, threads, [&](int y) {
    const Cell row = y * width;
    Cell* __restrict out = &receivers[row];
    if (!grid.wrap_y && (y == 0 || y == height.height - 1)) {
      std::iota(out, out + width, row);
      return;
    }
    const Cell above = cell_on_axis(y - 1, height.height, true) * width;
    const Cell below = cell_on_axis(y + 1, height.height, true) * width;
    const float* h = height.values.data();
    for_each_column(width, true, [=](int left, int x, int right) {
      const Cell cell = row + x;
      const std::array<Cell, 8> neighbours = {row + left,   row + right,  above + x,
                                              below + x,    above + left, above + right,
                                              below + left, below + right};
      const std::array<float, 8> nearness = {1,        1,        vertical, vertical,
                                             diagonal, diagonal, diagonal, diagonal};
      std::array<float, 8> odds_before{};
      float odds = 0;
#pragma GCC unroll 8
      for (int k = 0; k < 8; ++k) {
        const float drop = h[cell] - h[neighbours[k]];
        odds_before[k] = odds;
        odds += (drop + std::abs(drop)) * drop * nearness[k];
      }
      const float drawn = chance(seed, cell) * odds;
      Cell chosen = cell;
#pragma GCC unroll 8
      for (int k = 0; k < 8; ++k)
        chosen ^= (chosen ^ neighbours[k]) & -Cell{odds_before[k] <= drawn};
      out[x] = cell ^ ((cell ^ chosen) & -Cell{drawn < odds} & -Cell{h[cell] > sea_level});
    });
    if (!grid.wrap_x) {
      out[0] = row;
      out[width - 1] = row + width - 1;
    }
  });
}

/// Kahn's topological sort, written without branches, which here could not be predicted.
void sort_downstream(Drainage& drainage) {
  const std::vector<Cell>& receiver = drainage.receiver;
  const auto cells = static_cast<Cell>(receiver.size());
  std::vector<std::uint8_t> donor_counts(cells);
  std::uint8_t* __restrict waiting = donor_counts.data();
  for (Cell cell = 0; cell < cells; ++cell) waiting[receiver[cell]] += receiver[cell] != cell;

  drainage.order.resize(cells + 1);  // One more, for a write that is not kept.
  Cell* order = drainage.order.data();
  Cell known = 0;
  for (Cell cell = 0; cell < cells; ++cell) {
    order[known] = cell;
    known += waiting[cell] == 0;
  }
  for (Cell done = 0; done < known; ++done) {
    // An outlet takes its own count from 0 to 255, so it is not listed again.
    const Cell next = receiver[order[done]];
    order[known] = next;
    known += --waiting[next] == 0;
  }
  drainage.order.pop_back();
}

/// Basin 0 holds all that reaches an outlet. Each other one holds what ends in one pit.
struct Basins {
  std::vector<Cell> of_cell;
  Cell count = 1;
};

Basins find_basins(const Plane& height, const Routing& routing, const Drainage& drainage) {
  const auto is_outlet = [&](Cell cell) {
    const int x = cell % height.width;
    const int y = cell / height.width;
    return height.values[cell] <= sea_level_of(routing) ||
           (!routing.grid.wrap_x && (x == 0 || x == height.width - 1)) ||
           (!routing.grid.wrap_y && (y == 0 || y == height.height - 1));
  };
  Basins basins{std::vector<Cell>(height.values.size())};
  Cell lowest = -1;
  bool has_outlet = false;
  for (Cell cell = 0; cell < std::ssize(height.values); ++cell) {
    if (drainage.receiver[cell] != cell) continue;
    if (is_outlet(cell)) {
      has_outlet = true;
      continue;
    }
    basins.of_cell[cell] = basins.count++;
    if (lowest < 0 || height.values[cell] < height.values[lowest]) lowest = cell;
  }
  if (!has_outlet) basins.of_cell[lowest] = 0;
  if (basins.count == 1) return basins;
  for (auto cell = drainage.order.rbegin(); cell != drainage.order.rend(); ++cell) {
    basins.of_cell[*cell] = basins.of_cell[drainage.receiver[*cell]];
  }
  return basins;
}

/// Two neighbouring cells in different basins.
struct Pass {
  Cell from = 0;
  Cell to = 0;
  float level = 0;
};

std::vector<Pass> find_passes(const Plane& height, const TerrainGrid& grid, const Basins& basins) {
  const std::vector<Cell>& basin = basins.of_cell;
  const std::vector<float>& h = height.values;
  const auto for_each_pass = [&](const auto& body) {
    for (int y = 0; y < height.height; ++y) {
      const Cell row = y * height.width;
      const Cell below = cell_on_axis(y + 1, height.height, grid.wrap_y) * height.width;
      for_each_column(height.width, grid.wrap_x, [&](int left, int x, int right) {
        const Cell from = row + x;
        const Cell own = basin[from];
        if (((own ^ basin[row + right]) | (own ^ basin[below + left]) | (own ^ basin[below + x]) |
             (own ^ basin[below + right])) == 0) {
          return;
        }
        for (const Cell to : {row + right, below + left, below + x, below + right}) {
          if (basin[to] != own) body(Pass{from, to, std::max(h[from], h[to])});
        }
      });
    }
  };

  // Only the lowest pass between two basins matters. A small cache of the pairs met lately drops
  // most of the others.
  std::vector<Pass> passes;
  constexpr std::uint32_t kSlots = 1 << 14;
  struct Slot {
    Cell low = 0;
    Cell high = 0;
    std::size_t pass = 0;
  };
  std::vector<Slot> recent(kSlots);
  for_each_pass([&](const Pass& pass) {
    const auto [low, high] = std::minmax(basin[pass.from], basin[pass.to]);
    Slot& slot = recent[(static_cast<std::uint32_t>(low) * 7919 + high) % kSlots];
    if (slot.low != low || slot.high != high) {
      slot = {low, high, passes.size()};
      passes.push_back(pass);
    } else if (pass.level < passes[slot.pass].level) {
      passes[slot.pass] = pass;
    }
  });
  return passes;
}

/// Kruskal's algorithm: keeps the passes of the minimum spanning tree.
void keep_spillways(std::vector<Pass>& passes, const Basins& basins) {
  std::sort(passes.begin(), passes.end(), [](const Pass& a, const Pass& b) {
    return std::tie(a.level, a.from, a.to) < std::tie(b.level, b.from, b.to);
  });
  std::vector<Cell> parent(basins.count);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](Cell cell) {
    Cell basin = basins.of_cell[cell];
    while (parent[basin] != basin) basin = parent[basin] = parent[parent[basin]];
    return basin;
  };
  std::size_t kept = 0;
  for (const Pass& pass : passes) {
    const Cell a = root(pass.from);
    const Cell b = root(pass.to);
    if (a == b) continue;
    parent[std::max(a, b)] = std::min(a, b);
    passes[kept++] = pass;
  }
  passes.resize(kept);
}

/// Sends each pit's water over its spillway, taking the tree apart from its leaves.
void drain_pits(const std::vector<Pass>& spillways, const Basins& basins,
                std::vector<Cell>& receiver) {
  // Once a basin has one spillway left, the exclusive or of their numbers is that one's number.
  std::vector<Cell> degree(basins.count);
  std::vector<Cell> numbers(basins.count);
  for (Cell number = 0; number < std::ssize(spillways); ++number) {
    for (const Cell cell : {spillways[number].from, spillways[number].to}) {
      ++degree[basins.of_cell[cell]];
      numbers[basins.of_cell[cell]] ^= number;
    }
  }
  for (Cell first = 1; first < basins.count; ++first) {
    for (Cell basin = first; basin != 0 && degree[basin] == 1;) {
      const Cell number = numbers[basin];
      Cell cell = spillways[number].from;
      Cell next = spillways[number].to;
      if (basins.of_cell[cell] != basin) std::swap(cell, next);
      degree[basin] = 0;
      basin = basins.of_cell[next];
      --degree[basin];
      numbers[basin] ^= number;
      // Turn round the path from the pass to the pit.
      while (cell != next) next = std::exchange(cell, std::exchange(receiver[cell], next));
    }
  }
}

}  // namespace

void route_water(const Plane& height, const Routing& routing, int threads, Drainage& drainage) {
  drainage.receiver.resize(height.values.size());
  draw_receivers(height, routing, threads, drainage.receiver);
  sort_downstream(drainage);
  if (!routing.cross_pits) return;
  const Basins basins = find_basins(height, routing, drainage);
  if (basins.count == 1) return;
  std::vector<Pass> passes = find_passes(height, routing.grid, basins);
  keep_spillways(passes, basins);
  drain_pits(passes, basins, drainage.receiver);
  sort_downstream(drainage);
}

void count_upstream(const Drainage& drainage, std::vector<std::int32_t>& counts) {
  counts.assign(drainage.order.size(), 1);
  for (const Cell cell : drainage.order) {
    const Cell next = drainage.receiver[cell];
    if (next != cell) counts[next] += counts[cell];
  }
}

}  // namespace texkiln
