// Distances, regions and blue noise against their definitions.
#include <cmath>
#include <set>

#include "expect_pixels.h"

namespace texkiln::test {

TEST_CASE("distance_to equals a search of every point of the edge") {
  for (const std::string wrap : {"none", "x", "xy"}) {
    for (const std::string text : {"0.3 + perlin(freq=5)", "white(freq=40) > 0.97"}) {
      CAPTURE(wrap, text);
      const Settings canvas = {{"size", "40x25"}, {"wrap", wrap}};
      const Image mask = bake(text, canvas);
      const bool across = wrap != "none";
      const bool down = wrap == "xy";
      std::vector<std::array<double, 2>> edge;
      const auto look = [&](int x, int y, int dx, int dy) {
        const double here = mask.at(x, y);
        const double next = mask.at((x + dx) % 40, (y + dy) % 25);
        if ((here > 0.5) != (next > 0.5))
          edge.push_back(
              {x + dx * (0.5 - here) / (next - here), y + dy * (0.5 - here) / (next - here)});
      };
      for (int i = 0; i < 40 * 25; ++i) {
        if (across || i % 40 < 39) look(i % 40, i / 40, 1, 0);
        if (down || i / 40 < 24) look(i % 40, i / 40, 0, 1);
      }
      CHECK(error_of(bake("distance_to(" + text + ")", canvas), [&](double x, double y) {
              double least = 1e30;
              for (const auto& [column, row] : edge) {
                const double dx = x - (column + 0.5) / 40;
                const double dy = y - (row + 0.5) / 40;
                least = std::min(least, std::hypot(across ? std::remainder(dx, 1) : dx,
                                                   down ? std::remainder(dy, 0.625) : dy));
              }
              return mask.at(static_cast<int>(40 * x), static_cast<int>(40 * y)) > 0.5 ? -least
                                                                                       : least;
            }) < 1e-6);
    }
  }
  expect_near("distance_to(fill(circle(0.3)))", "circle(0.3)", 0.5 / 64, wrapped());
  expect_near("distance_to(0)", "sqrt(2)", 1e-6);
}

TEST_CASE("regions join by their sides, and across a wrap") {
  const auto count = [](const char* text, const Settings& canvas) {
    const Image ids = bake(text, canvas);
    return std::set(ids.samples.begin(), ids.samples.end()).size() - 1;
  };
  CHECK(count("regions(checker(freq=8))", {{"size", "64"}}) == 32);
  CHECK(count("regions(abs(fract(u) - 0.5) > 0.25)", {{"size", "64"}}) == 2);
  CHECK(count("regions(abs(fract(u) - 0.5) > 0.25)", wrapped()) == 1);
  const std::string square = "m = box(0.5, 0.25) < 0\n";
  expect_near(square + "regions(m, \"area\")", square + "m / 8", 1e-7, wrapped());
  expect_near(square + "regions(m, \"u\")", square + "m * 2 * fract(u + 0.25)", 1e-6, wrapped());
  expect_near(square + "regions(m, \"v\")", square + "m * 4 * fract(v + 0.125)", 1e-6, wrapped());
}

TEST_CASE("blue noise holds every level once, and little that is coarse") {
  const Image noise = bake("blue_noise()", wrapped("128"));
  CHECK(std::set(noise.samples.begin(), noise.samples.end()).size() == noise.samples.size());
  const auto coarse_power = [](const std::string& text) {
    return bake("b = blur(" + text + ", 0.03); mean((b - mean(b)) ^ 2)", wrapped("128")).at(0, 0);
  };
  for (const std::string level : {"0.1", "0.5", "0.9"}) {
    CHECK(coarse_power("blue_noise() < " + level) <
          0.1 * coarse_power("0.5 + 0.5 * white(freq=128) < " + level));
  }
}

}  // namespace texkiln::test
