// What erosion, talus and flow promise of any terrain.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/exact_math.h"
#include "base/hash.h"
#include "raster/erosion.h"
#include "raster/flow.h"
#include "raster/resample.h"
#include "raster/thermal.h"
#include "support/catch.h"
#include "support/worst.h"

namespace texkiln::test {
namespace {

constexpr TerrainGrid kOpen{};
constexpr TerrainGrid kTorus{1, 1, true, true};

template <class Formula>
Plane plane_of(int width, int height, Formula formula) {
  Plane plane(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) plane.at(x, y) = static_cast<float>(formula(x, y));
  }
  return plane;
}

/// The mean of `formula` over the cells that are `margin` or more from each edge.
template <class Formula>
double mean_of(const Plane& like, int margin, Formula formula) {
  const Plane values = plane_of(like.width - 2 * margin, like.height - 2 * margin,
                                [&](int x, int y) { return formula(x + margin, y + margin); });
  return std::accumulate(values.values.begin(), values.values.end(), 0.0) /
         static_cast<double>(values.values.size());
}

double mean(const Plane& plane) {
  return mean_of(plane, 0, [&](int x, int y) { return plane.at(x, y); });
}

double distance(const Plane& a, const Plane& b) {
  return mean_of(a, 0, [&](int x, int y) { return std::abs(a.at(x, y) - b.at(x, y)); });
}

/// Periodic fractal hills, within about 50 of 0, that are the same land at any size.
Plane hills(int width, int height) {
  Plane sum(width, height);
  for (int count = 4; count <= 64; count *= 2) {
    const Plane swell = random_swell(sum, static_cast<double>(width) / count, count, kTorus, {1});
    sum = plane_of(width, height,
                   [&](int x, int y) { return sum.at(x, y) + swell.at(x, y) * 128.0 / count; });
  }
  return sum;
}

double radius(int x, int y, int size) {
  return std::hypot(x - (size - 1) / 2.0, y - (size - 1) / 2.0);
}

Plane rolled(const Plane& plane, int dx, int dy) {
  return plane_of(plane.width, plane.height, [&](int x, int y) {
    return plane.at((x + dx) % plane.width, (y + dy) % plane.height);
  });
}

/// The least and the most of a cell's eight neighbours.
HeightRange neighbours(const Plane& plane, int x, int y) {
  std::vector<float> values;
  for (const int k : {0, 1, 2, 3, 5, 6, 7, 8})
    values.push_back(plane.at(x + k % 3 - 1, y + k / 3 - 1));
  return {std::ranges::min(values), std::ranges::max(values)};
}

double pit_share(const Plane& plane) {
  return mean_of(plane, 1,
                 [&](int x, int y) { return plane.at(x, y) < neighbours(plane, x, y).low; });
}

double steepest_degrees(const Plane& h, const TerrainGrid& grid) {
  const Plane slopes = plane_of(h.width - 2, h.height - 2, [&](int x, int y) {
    return std::hypot((h.at(x + 2, y + 1) - h.at(x, y + 1)) / (2 * grid.cell_width),
                      (h.at(x + 1, y + 2) - h.at(x + 1, y)) / (2 * grid.cell_height));
  });
  const double steepest = worst_of(slopes.values);
  REQUIRE(std::isfinite(steepest));
  return std::atan(steepest) * 180 / exact::kPi;
}

void check_within(const Plane& result, const Plane& input) {
  const HeightRange range = checked_range(result, "test");
  CHECK(range.low >= std::ranges::min(input.values));
  CHECK(range.high <= std::ranges::max(input.values));
}

Plane eroded_height(const Plane& height, const TerrainGrid& grid, const ErosionSettings& settings,
                    int threads) {
  return erode(height, grid, settings, {}, {threads, choose_simd()}).height;
}

}  // namespace

TEST_CASE("simulations give the same bits on any number of threads") {
  const Plane land = hills(330, 210);  // Large enough for three batches of rows.
  const TerrainGrid grid{1, 1.01, true, false};
  const auto digest = [&](int threads) {
    Digest sum;
    for (const Plane& plane :
         {eroded_height(land, grid, {.sea_level = -25}, threads), thermal(land, grid, 30, threads),
          flow(land, grid, -25, {threads, choose_simd()})}) {
      sum.add_bytes(std::as_bytes(std::span(plane.values)));
    }
    return sum.hex();
  };
  // The fixed value holds every compiler and CPU to the same bits as well.
  CHECK(digest(GENERATE(1, 2, 7)) == "8a45d3bf769f7158482981578d6b2fd4");
}

TEST_CASE("eroded ground bends no more at its edge than inside") {
  const Plane land = eroded_height(hills(128, 128), {}, {}, 2);
  const auto bend = [&](int y) {
    double total = 0;
    for (int x = 0; x < land.width; ++x)
      total += std::abs(land.at(x, y - 1) - 2 * land.at(x, y) + land.at(x, y + 1));
    return total;
  };
  CHECK(bend(1) < bend(8));
  CHECK(bend(126) < bend(119));
}

TEST_CASE("simulations are bounded and conserve, on tiny, thin and rough planes") {
  const auto [width, height] = GENERATE(std::pair{2, 2}, std::pair{3, 2}, std::pair{2, 131},
                                        std::pair{200, 3}, std::pair{37, 50});
  const TerrainGrid grid{2, 2.1, GENERATE(false, true), GENERATE(false, true)};
  CAPTURE(width, height, grid.wrap_x, grid.wrap_y);
  // Few values, so that there are many ties.
  const Plane rough =
      plane_of(width, height, [](int x, int y) { return derive_seed(x, y) % 4 * 10; });
  check_within(eroded_height(rough, grid, {}, 1), rough);
  check_within(eroded_height(rough, grid, {2, 1, 1, 5.0}, 1), rough);
  check_within(eroded_height(rough, grid, {2, 0, 0}, 1), rough);
  CHECK(mean(thermal(rough, grid, 20, 1)) == Approx(mean(rough)).epsilon(1e-6));

  const Plane share = flow(rough, grid, {}, {});
  CHECK(std::isfinite(worst_of(share.values)));
  CHECK(std::ranges::min(share.values) >= 0.9999 / (width * height));
  const double leaving = width * height * mean_of(share, 0, [&](int x, int y) {
                           const bool edge = (!grid.wrap_x && (x == 0 || x == share.width - 1)) ||
                                             (!grid.wrap_y && (y == 0 || y == share.height - 1));
                           return edge ? share.at(x, y) : 0;
                         });
  CHECK((grid.wrap_x && grid.wrap_y ? worst_of(share.values) : leaving) == Approx(1));

  const Plane flat(width, height, 7);
  CHECK(eroded_height(flat, grid, {}, 1).values == flat.values);
  CHECK(thermal(flat, grid, 30, 1).values == flat.values);
}

TEST_CASE("simulations refuse heights that are not finite") {
  Plane land(4, 4);
  land.at(2, 1) = std::numeric_limits<float>::quiet_NaN();
  CHECK_THAT(error_from([&] { (void)eroded_height(land, kOpen, {}, 1); }),
             has("erode is NaN at its cell 2,1"));
  CHECK_THAT(error_from([&] { (void)thermal(land, kOpen, 30, 1); }), has("thermal is NaN"));
  land.at(2, 1) = std::numeric_limits<float>::infinity();
  CHECK_THAT(error_from([&] { (void)flow(land, kOpen, {}, {}); }), has("flow is infinite"));
}

TEST_CASE("erosion drains the pits and follows its settings") {
  const Plane land = hills(128, 128);
  const Plane eroded = eroded_height(land, kOpen, {}, 1);
  check_within(eroded, land);
  CHECK(pit_share(land) > 0.005);
  CHECK(pit_share(eroded) == 0);

  const auto change = [&](double strength) {
    return distance(eroded_height(land, kOpen, {strength}, 1), land);
  };
  CHECK(change(0) == 0);
  CHECK(change(0.001) < 0.02 * change(1));
  CHECK(change(0.3) < change(1));
  CHECK(change(1) < change(2));
  CHECK(mean(eroded_height(land, kOpen, {.deposition = 1}, 1)) >
        mean(eroded_height(land, kOpen, {.deposition = 0}, 1)));
  CHECK(steepest_degrees(eroded_height(land, kOpen, {.smoothing = 1}, 1), kOpen) <
        steepest_degrees(eroded, kOpen));
  CHECK(distance(eroded_height(land, kOpen, {.seed = 1}, 1), eroded) > 0);
}

TEST_CASE("erosion leaves the sea and the coast where they are") {
  const Plane land = hills(128, 96);
  const Plane eroded = eroded_height(land, kTorus, {.sea_level = 0.1}, 1);
  CHECK(distance(eroded, land) > 0.5);
  CHECK(mean_of(land, 0, [&](int x, int y) {
          return land.at(x, y) <= 0.1 ? eroded.at(x, y) == land.at(x, y) : eroded.at(x, y) > 0.1;
        }) == 1);
  CHECK(eroded_height(land, kTorus, {.sea_level = 1000}, 1).values == land.values);
}

TEST_CASE("erosion scales with the heights, and keeps its look at any extent and resolution") {
  const Plane land = hills(128, 128);
  const Plane eroded = eroded_height(land, kOpen, {}, 1);
  const auto times = [](const Plane& plane, double factor) {
    return plane_of(plane.width, plane.height,
                    [&](int x, int y) { return plane.at(x, y) * factor; });
  };
  CHECK(distance(eroded_height(times(land, 1024), {1e-3, 1e-3}, {}, 1), times(eroded, 1024)) == 0);
  // Another factor rounds the input differently, which may turn a small river.
  const double change = distance(eroded, land);
  CHECK(distance(times(eroded_height(times(land, 1e-3), kOpen, {}, 1), 1e3), eroded) <
        0.1 * change);
  CHECK(distance(resample(eroded_height(hills(300, 300), kOpen, {}, 1), 128, 128, kOpen, {1}),
                 eroded) < 0.4 * change);
}

TEST_CASE("erosion leaves no seam on a wrapped axis") {
  const Plane land = hills(128, 128);
  // How much the surface bends across the two middle columns and rows.
  const auto bend = [](const Plane& h) {
    double sum = 0;
    for (int i = 0; i < 128; ++i) {
      for (const int j : {63, 64}) {
        sum += std::abs(h.at(j - 1, i) - 2 * h.at(j, i) + h.at(j + 1, i)) +
               std::abs(h.at(i, j - 1) - 2 * h.at(i, j) + h.at(i, j + 1));
      }
    }
    return sum;
  };
  // The same ground, simulated with and without the seam through it. Chance is tied to the cells,
  // so the two agree in kind and not in bits.
  const Plane inside = eroded_height(rolled(land, 64, 64), kTorus, {}, 1);
  const Plane across = rolled(eroded_height(land, kTorus, {}, 1), 64, 64);
  CHECK(bend(across) == Approx(bend(inside)).epsilon(0.3));
  CHECK(distance(across, inside) < 0.6 * distance(inside, rolled(land, 64, 64)));
  CHECK(bend(rolled(eroded_height(land, kOpen, {}, 1), 64, 64)) > 2 * bend(inside));
}

TEST_CASE("erosion cuts a cone as deeply along the axes as along the diagonals") {
  const Plane cone =
      plane_of(192, 192, [](int x, int y) { return std::max(0.0, 90 - radius(x, y, 192)); });
  const Plane eroded = eroded_height(cone, kOpen, {}, 1);
  const auto cut = [&](bool near_axis) {
    return mean_of(cone, 0, [&](int x, int y) {
      const bool axial = std::cos(4 * std::atan2(y - 95.5, x - 95.5)) > 0;
      return axial == near_axis && cone.at(x, y) > 10 ? cone.at(x, y) - eroded.at(x, y) : 0;
    });
  };
  CHECK(cut(true) > 1);
  CHECK(cut(true) == Approx(cut(false)).epsilon(0.15));
}

TEST_CASE("a pillar slides into a round cone of its own volume") {
  const TerrainGrid grid{1, GENERATE(1.0, 1.1)};
  const auto reach = [&](int x, int y) { return std::hypot(x - 64, (y - 64) * grid.cell_height); };
  const Plane pillar = plane_of(129, 129, [&](int x, int y) { return reach(x, y) < 10 ? 300 : 0; });
  const Plane pile = thermal(pillar, grid, 35, 1);
  CHECK(mean(pile) == Approx(mean(pillar)).epsilon(1e-4));
  CHECK(steepest_degrees(pile, grid) == Approx(35).margin(0.5));

  const double slope = std::tan(35 * exact::kPi / 180);
  const double volume = mean(pillar) * 129 * 129 * grid.cell_height;
  const double foot = std::cbrt(3 * volume / (exact::kPi * slope));
  const Plane error = plane_of(129, 129, [&](int x, int y) {
    return std::abs(pile.at(x, y) - slope * std::max(0.0, foot - reach(x, y)));
  });
  CHECK(worst_of(error.values) < 0.02 * slope * foot);
}

TEST_CASE("talus limits steep ground, spares gentle ground and wraps") {
  const Plane land = hills(128, 96);
  const Plane slid = thermal(land, kTorus, 30, 1);
  CHECK(steepest_degrees(land, kTorus) > 60);
  CHECK(steepest_degrees(rolled(slid, 50, 50), kTorus) < 31);
  CHECK(mean(slid) == Approx(mean(land)).margin(1e-5));
  CHECK(distance(thermal(rolled(land, 64, 32), kTorus, 30, 1), rolled(slid, 64, 32)) < 1e-4);
  CHECK(distance(thermal(land, {100, 100}, 30, 1), land) == 0);
}

TEST_CASE("rivers are unbroken, and end in the sea or the lowest cell") {
  const Plane land = hills(128, 96);
  const Plane share = flow(land, kOpen, {}, {});
  // Water must go on to the eight neighbours, so one of them carries over an eighth of it.
  CHECK(mean_of(share, 1, [&](int x, int y) {
          return neighbours(share, x, y).high > share.at(x, y) / 8;
        }) == 1);

  const Plane to_sea = flow(land, kTorus, -10, {});
  CHECK(128 * 96 *
            mean_of(land, 0,
                    [&](int x, int y) { return land.at(x, y) <= -10 ? to_sea.at(x, y) : 0; }) ==
        Approx(1));
  CHECK(flow(land, kTorus, {}, {})
            .values[std::ranges::min_element(land.values) - land.values.begin()] == 1);
}

TEST_CASE("rivers wind across a flat") {
  const Plane share = flow(Plane(160, 160), kOpen, {}, {});
  const auto river = [&](int x, int y) { return share.at(x, y) > 0.005; };
  const double rivers = mean_of(share, 8, river);
  const double ruled = mean_of(share, 8, [&](int x, int y) {
    return std::ranges::any_of(
        std::array{std::pair{1, 0}, std::pair{0, 1}, std::pair{1, 1}, std::pair{1, -1}},
        [&](auto step) {
          int run = -8;
          while (run <= 8 && river(x + run * step.first, y + run * step.second)) ++run;
          return run > 8;
        });
  });
  CHECK(rivers > 0.02);
  CHECK(ruled < 0.02 * rivers);
}

}  // namespace texkiln::test
