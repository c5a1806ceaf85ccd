// The `depth` of a volume or a loop.
#include "support/bake.h"
#include "support/catch.h"

namespace texkiln::test {
namespace {

TEST_CASE("slices share out the depth") {
  CHECK(bake("z", {{"size", "1x1x4"}, {"depth", "2"}}).samples ==
        std::vector<float>{0.25F, 0.75F, 1.25F, 1.75F});
  CHECK(bake("z", {{"size", "2x1x3"}, {"depth", "5"}, {"grid", "vertex"}}).samples ==
        std::vector<float>{0, 0, 2.5F, 2.5F, 5, 5});
  CHECK(bake("slice", {{"size", "1x1x2"}, {"depth", "7"}}).samples ==
        std::vector<float>{0.25F, 0.75F});
  CHECK_THROWS_WITH(bake("z", {{"depth", "0"}}), has("1e-9 to 1e12"));
}

TEST_CASE("a loop is the same at any resolution and frame count") {
  const std::string noise =
      GENERATE("perlin()", "simplex()", "worley()", "value(freq=7)",
               "fbm(perlin(), octaves=3, antialias=0) |> warp(by=perlin(), amount=0.1)");
  const auto loop = [&](const std::string& size, const std::string& origin = "0,0") {
    return bake(noise, {{"size", size}, {"wrap", "xyz"}, {"depth", "0.6"}, {"origin", origin}});
  };
  // With three times the pixels and five times the frames, the centres fall on the same points.
  const Image small = loop("8x8x4");
  const Image large = loop("24x24x20");
  const Image next_round = loop("8x8x4", "0,0,0.6");
  float worst = 0;
  float motion = 0;
  for (int z = 0; z < 4; ++z) {
    for (int y = 0; y < 8; ++y) {
      for (int x = 0; x < 8; ++x) {
        const float value = small.samples[small.index(x, y, z)];
        const float second = small.samples[small.index(x, y, 1)];
        worst = std::max(
            {worst, std::abs(value - large.samples[large.index(3 * x + 1, 3 * y + 1, 5 * z + 2)]),
             std::abs(value - next_round.samples[small.index(x, y, z)])});
        motion = std::max(motion, std::abs(value - second));
      }
    }
  }
  CHECK(worst < 1e-4);
  CHECK(motion > 0.1);
}

}  // namespace
}  // namespace texkiln::test
