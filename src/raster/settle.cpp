// At each step, a cell whose surface is too steep hands some of its cover to its lower neighbours.
// That moves material a cell at a time, so the long journeys are made on a coarser grid first.
#include "raster/settle.h"

#include <cmath>

#include "base/exact_math.h"
#include "raster/resample.h"

namespace texkiln {
namespace {

/// A grid is not coarsened below this many cells, or a cone would lose its tip.
constexpr int kCoarsestSettling = 192;
constexpr int kFirstSteps = 900;
constexpr int kLaterSteps = 120;

float above_zero(float value) { return 0.5F * (value + std::abs(value)); }
float greater(float a, float b) { return a > b ? a : b; }

void let_slide(const Plane& rock, Plane& depth, const TerrainGrid& grid, double slope, int steps,
               int threads) {
  // Each of a cell's four sides may pass up to a quarter of the drop across it.
  constexpr float kRate = 0.24F;
  const auto held = static_cast<float>(slope * grid.cell_width);
  const auto aspect = static_cast<float>(grid.cell_width / grid.cell_height);
  Plane surface(rock.width, rock.height);
  Plane shares(rock.width, rock.height);
  Plane after(rock.width, rock.height);
  for (int step = 0; step < steps; ++step) {
    const float* cover = depth.values.data();
    const float* share = shares.values.data();
    float* top = surface.values.data();
    for_each_cell(rock, threads,
                  [=, bed = rock.values.data()](int cell) { top[cell] = bed[cell] + cover[cell]; });
    const auto drop = [=](int from, int to) { return above_zero(top[from] - top[to]); };
    const auto drops = [=](const Around& at) {
      return (drop(at.centre, at.west) + drop(at.centre, at.east)) +
             (drop(at.centre, at.north) + drop(at.centre, at.south));
    };
    gather(shares, grid, threads, [=](const Around& at) {
      const float across = greater(drop(at.centre, at.west), drop(at.centre, at.east));
      const float down = aspect * greater(drop(at.centre, at.north), drop(at.centre, at.south));
      const float excess = above_zero(std::sqrt(across * across + down * down) - held);
      const float wanted = kRate * excess / (excess + held);
      return -greater(-wanted, -cover[at.centre] / (drops(at) + 0x1p-60F));
    });
    gather(after, grid, threads, [=](const Around& at) {
      const auto from = [&](int other) { return share[other] * drop(other, at.centre); };
      const float left = cover[at.centre] - share[at.centre] * drops(at);
      // Dropping the last traces keeps the arithmetic clear of slow subnormal numbers.
      const float kept = above_zero(left - 0x1p-40F * held);
      return kept + ((from(at.west) + from(at.east)) + (from(at.north) + from(at.south)));
    });
    std::swap(depth, after);
  }
}

double total_of(const Plane& plane) {
  double sum = 0;
  for (const float value : plane.values) sum += value;
  return sum;
}

Plane settled(const Plane& rock, const Plane& cover, const TerrainGrid& grid, double slope,
              int threads) {
  Plane depth = cover;
  const bool is_first = std::max(rock.width, rock.height) < 2 * kCoarsestSettling;
  if (!is_first) {
    const int width = (rock.width + 1) / 2;
    const int height = (rock.height + 1) / 2;
    TerrainGrid coarse = grid;
    coarse.cell_width *= static_cast<double>(rock.width) / width;
    coarse.cell_height *= static_cast<double>(rock.height) / height;
    // It is the movement that is enlarged, not the result, so that what stayed put keeps its edges.
    Plane stayed = resample(cover, width, height, grid, {threads});
    Plane arrived =
        settled(resample(rock, width, height, grid, {threads}), stayed, coarse, slope, threads);
    for (std::size_t cell = 0; cell < stayed.values.size(); ++cell) {
      const float before = stayed.values[cell];
      stayed.values[cell] = arrived.values[cell] < before ? arrived.values[cell] / before : 1;
      arrived.values[cell] = above_zero(arrived.values[cell] - before);
    }
    for_each_row(rock.width, rock.height, threads, [&](int y) {
      for (int x = 0; x < rock.width; ++x) {
        const Bilinear from((x + 0.5) * width / rock.width - 0.5,
                            (y + 0.5) * height / rock.height - 0.5, stayed, grid);
        depth.at(x, y) = cover.at(x, y) * from.of(stayed.values) + from.of(arrived.values);
      }
    });
    const double total = total_of(depth);
    const auto correction = static_cast<float>(total > 0 ? total_of(cover) / total : 1);
    for (float& value : depth.values) value *= correction;
  }
  let_slide(rock, depth, grid, slope, is_first ? kFirstSteps : kLaterSteps, threads);
  return depth;
}

}  // namespace

Plane settle(const Plane& rock, const Plane& cover, const TerrainGrid& grid, double angle,
             int threads) {
  const DefaultArithmetic arithmetic;
  checked_range(rock, "settle");
  checked_range(cover, "settle");
  const double slope = exact::sin_turns(angle / 360) / exact::cos_turns(angle / 360);
  return settled(rock, cover, grid, slope, threads);
}

}  // namespace texkiln
