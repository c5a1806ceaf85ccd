// The order of a drainage network, on grids from one band to several tiers of them.
#include "raster/drainage.h"

#include "raster/resample.h"
#include "support/catch.h"

namespace texkiln::test {
namespace {

TEST_CASE("every cell is walked once, after its donors, and counts all that drain through it") {
  for (const auto& [width, height] :
       {std::pair(2, 2), {2, 9}, {3, 2}, {19, 23}, {1500, 260}, {5, 70000}}) {
    for (int variant = 0; variant < 4; ++variant) {
      const TerrainGrid grid{.wrap_x = variant % 2 == 1, .wrap_y = variant >= 2};
      const Plane ground = random_swell(Plane(width, height), 6, variant, grid, {1});
      Drainage drainage;
      route_water(ground, {.grid = grid, .seed = 7}, {3, choose_simd()}, drainage);

      std::vector<std::int32_t> counts(ground.values.size(), 1);
      std::vector<int> visits(counts.size());
      int early = 0;
      std::size_t drained = 0;
      walk_downstream(drainage, 1, [&](int cell, int next) {
        early += visits[next];
        ++visits[cell];
        if (next == cell) drained += counts[cell];
        if (next != cell) counts[next] += counts[cell];
      });
      CAPTURE(width, height, variant);
      CHECK(early == 0);
      CHECK(std::ranges::count(visits, 1) == std::ssize(visits));
      CHECK(drained == counts.size());
      CHECK((counts == drainage.upstream));
    }
  }
}

}  // namespace
}  // namespace texkiln::test
