// What makes a noise into gullies: their direction, their spacing and where they keep away from.
#include <algorithm>
#include <cmath>

#include "materials/expect_pixels.h"

namespace texkiln::test {
namespace {

/// The root of the mean square of the steps to the pixel `dx`, `dy` away.
double typical_step(const Image& image, int dx, int dy) {
  double squares = 0;
  for (int y = 1; y + 1 < image.height; ++y) {
    for (int x = 1; x + 1 < image.width; ++x)
      squares += std::pow(image.at(x + dx, y + dy) - image.at(x, y), 2);
  }
  return std::sqrt(squares / ((image.width - 2) * (image.height - 2)));
}

Image cut_into(const std::string& ground, const std::string& settings) {
  return bake("h = " + ground + "; gullies(h, " + settings + ") - h", {{"size", "400"}});
}

TEST_CASE("gullies run down the slope, whichever way it faces") {
  const Image east = cut_into("x / 2", "0.05, octaves=1");
  CHECK(typical_step(east, 0, 1) > 2.5 * typical_step(east, 1, 0));
  const Image diagonal = cut_into("(x + y) / 3", "0.05, octaves=1");
  CHECK(typical_step(diagonal, 1, -1) > 2.5 * typical_step(diagonal, 1, 1));
}

TEST_CASE("the largest gullies are about `size` apart, and keep the mean height") {
  const Image cuts = cut_into("x / 2", "0.05, octaves=1");
  double crossings = 0;
  double sum = 0;
  for (int x = 0; x < cuts.width; ++x) {
    for (int y = 1; y < cuts.height; ++y) {
      crossings += cuts.at(x, y - 1) < 0 && cuts.at(x, y) >= 0 ? 1 : 0;
      sum += cuts.at(x, y);
    }
  }
  CHECK(cuts.width / crossings == Approx(0.05).epsilon(0.15));
  CHECK(std::abs(sum) / (400 * 400) < 0.05 * std::ranges::max(cuts.samples));
}

TEST_CASE("flat ground stays flat, and strength scales the depth") {
  expect_near("gullies(0.3 + 0 * u, 0.2)", "0.3 + 0 * u", 0);
  expect_near("gullies(x, 0.2, strength=3) - x", "3 * (gullies(x, 0.2) - x)", 1e-6);
}

TEST_CASE("chunks of an endless world meet, however far out") {
  const std::string world = "gullies(300 * fbm(simplex(freq=0.001)), 200)";
  const Settings canvas = {{"size", "129"}, {"extent", "1024"}, {"grid", "vertex"}};
  const std::int64_t far = 128'000'000;
  const Image left = bake(world, canvas, {.window = Rect{far, -far, 129, 129}});
  const Image right = bake(world, canvas, {.window = Rect{far + 128, -far, 129, 129}});
  CHECK(same_bits(crop(left, {128, 0, 1, 129}), crop(right, {0, 0, 1, 129})));
  CHECK(typical_step(left, 1, 0) == Approx(typical_step(bake(world, canvas), 1, 0)).epsilon(0.4));
}

}  // namespace
}  // namespace texkiln::test
