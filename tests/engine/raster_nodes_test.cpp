// Raster nodes against the formulas that they stand for.
#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <numeric>

#include "base/exact_math.h"
#include "export/write_image.h"
#include "raster/thermal.h"
#include "support/bake.h"
#include "support/catch.h"
#include "support/temp_folder.h"
#include "support/worst.h"

namespace texkiln::test {

TEST_CASE("normals, slope, curvature and hillshade are in world units at any size") {
  for (const char* size : {"16", "100x30"}) {
    const Settings canvas = {{"size", size}, {"extent", "50"}};
    const Image normal = bake("normal(3 * x - y, strength=2)", canvas);
    const double length = std::sqrt(41.0);
    CHECK(normal.at(0, 0, 0) == Approx(-6 / length).margin(1e-5));
    CHECK(normal.at(0, 0, 1) == Approx(-2 / length).margin(1e-5));
    CHECK(normal.at(0, 0, 2) == Approx(1 / length).margin(1e-5));
    CHECK(bake("slope(0.6 * x + 0.8 * y)", canvas).at(3, 5) == Approx(45).margin(1e-3));
    CHECK(bake("curvature(-x^2 - 2 * y^2)", canvas).at(2, 2) == Approx(6).margin(1e-2));
    // A slope that faces a sun in the east at 45 degrees is fully lit.
    CHECK(bake("hillshade(-x, azimuth=90)", canvas).at(1, 1) == Approx(1).margin(1e-5));
    CHECK(bake("hillshade(y, azimuth=0, elevation=0)", canvas).at(1, 1) ==
          Approx(std::sqrt(0.5)).margin(1e-5));
  }
}

TEST_CASE("a dome's top side is greener, and borders are those of a larger window") {
  const Image dome = bake("normal(-distance([0.5, 0.5])^2)");
  CHECK(dome.at(16, 4, 1) > 0.3);
  CHECK(dome.at(27, 16, 0) > 0.3);
  const char* text = "normal(0.1 * fbm(perlin()))";
  CHECK(same_bits(bake(text), crop(bake(text, {{"size", "32"}}, {.window = Rect{-5, -5, 42, 42}}),
                                   {5, 5, 32, 32})));
}

TEST_CASE("a blur is a Gaussian of that sigma, from a few pixels to most of the canvas") {
  for (const double sigma : {0.012, 0.04, 0.06, 0.2, 0.7}) {
    INFO(sigma);
    const Image edge =
        bake(fmt::format("blur(x + y > 0.75 + 1/512, {})", sigma), {{"size", "256x128"}});
    CHECK(error_of(edge, [&](double x, double y) {
            return std::erfc((0.75 + 1.0 / 512 - x - y) / (2 * sigma)) / 2;
          }) < 2e-3);
    const Image wave =
        bake(fmt::format("blur(sin(tau * u), {})", sigma), {{"size", "250x50"}, {"wrap", "xy"}});
    const double left = std::exp(-2 * std::pow(exact::kPi * sigma, 2));
    CHECK(error_of(wave, [&](double x, double) { return left * std::sin(exact::kTau * x); }) <
          1e-3);
  }
  CHECK(error_of(bake("blur(checker(freq=256), 0.1)", {{"size", "256"}}),
                 [](double, double) { return 0; }) < 2e-3);
  CHECK_THAT(error_from([] { bake("blur(x, 3)"); }), has("world units, not pixels"));
}

TEST_CASE("a wide blur keeps the mean of sharp detail where its points are the canvas's pixels") {
  // One column in five is lit. Sigma is 25 pixels, so 4x4 points are averaged.
  for (const char* wrap : {"none", "xy"}) {
    const Image lines =
        bake("blur(fract(48 * u) < 0.2, 25 / 240)", {{"size", "240"}, {"wrap", wrap}});
    CHECK(error_of(lines, [](double, double) { return 0.2; }) < 2e-3);
  }
}

TEST_CASE("the widest blur works from the smallest window") {
  const Image corner = bake("blur(x, 1)", {{"size", "1024x64"}}, {.window = Rect{0, 0, 8, 8}});
  CHECK(corner.at(7, 7) == Approx(7.5 / 1024).margin(1e-5));
}

TEST_CASE("a blur does not let hidden colour bleed") {
  const Image image = bake(R"(blur(select(x < 0.5, "#ff0000ff", "#00ff0000"), 0.1))");
  CHECK(image.at(16, 3, 0) == Approx(1).margin(1e-5));
  CHECK(image.at(16, 3, 1) == Approx(0).margin(1e-5));
  CHECK(image.at(16, 3, 3) == Approx(0.44).margin(0.01));
}

TEST_CASE("ao follows the horizon") {
  CHECK(error_of(bake("ao(0 * x + 1)"), [](double, double) { return 1; }) == 0);
  for (const char* size : {"65", "1025"}) {
    // At the bottom of a cone with 45-degree sides, each horizon is 45 degrees up.
    const int middle = std::stoi(size) / 2;
    const Image pit = bake("ao(distance([0.5, 0.5]), radius=0.1)", {{"size", size}},
                           {.window = Rect{middle, middle, 1, 1}});
    CHECK(pit.at(0, 0) == Approx(1 - std::sqrt(0.5)).margin(1e-3));
  }
  const Image wall = bake("ao(x > 0.5, radius=0.2)", {{"size", "100"}});
  CHECK(wall.at(48, 50) < 0.6);
  CHECK(wall.at(25, 50) == 1);
  CHECK(wall.at(52, 50) == 1);
  const Image wide = bake("ao(0.3 * perlin(freq=2), radius=0.3)", {{"size", "900"}},
                          {.window = Rect{301, 301, 1, 1}});
  CHECK(wide.at(0, 0) ==
        Approx(bake("ao(0.3 * perlin(freq=2), radius=0.3)", {{"size", "300"}}).at(100, 100))
            .margin(0.01));
}

TEST_CASE("a raster under a warp is the raster, moved") {
  const Settings canvas = {{"size", "128x64"}};
  for (const char* raster :
       {"normal(0.1 * perlin())", "slope(perlin()) / 90", "blur(worley(), 0.02)",
        "blur(worley(), 0.15)", "ao(0.2 * perlin(), 0.1)", "normalize(perlin())",
        "erode(perlin(), resolution=32)"}) {
    INFO(raster);
    // A push that varies in name only, by whole pixels and far past the canvas.
    const Image warped =
        bake(fmt::format("warp({}, by=[2 + 0 * perlin(), -0.25], amount=1)", raster), canvas);
    CHECK(difference(warped, bake(raster, canvas, {.window = Rect{256, -32, 128, 64}})) < 2e-4);
  }
}

TEST_CASE("rasters tile under wrap, or are refused") {
  const Settings canvas = {{"size", "75x50"}, {"wrap", "xy"}};
  for (const char* raster :
       {"blur(worley(), 0.05)", "blur(worley(), 0.2)", "ao(perlin(), 0.3)", "flow(perlin(), 40)",
        "erode(fbm(perlin()), 40)", "thermal(perlin(), 40)", "scale(blur(white(), 0.03), 0.5)"}) {
    INFO(raster);
    CHECK(difference(bake(raster, canvas),
                     bake(raster, canvas, {.window = Rect{-150, 350, 75, 50}})) < 1e-5);
  }
  CHECK_THAT(error_from([&] { bake("scale(blur(perlin(), 0.1), 1.3)", canvas); }),
             has("whole copies"));
  CHECK_THAT(error_from([&] { bake("erode(x, 16)", canvas); }), has("cannot tile"));
}

TEST_CASE("statistics and normalize see the whole canvas from any window") {
  const RunOptions corner{.window = Rect{0, 0, 1, 1}};
  const Settings canvas = {{"size", "100"}};
  const Image figures =
      bake("pack(minimum(u), maximum(u), mean(u * u), share(v < 0.3))", canvas, corner);
  CHECK(figures.samples == std::vector{0.005F, 0.995F, 0.333325F, 0.3F});
  const Image image = bake("normalize(perlin(), to=-2..3)", canvas);
  CHECK(*std::min_element(image.samples.begin(), image.samples.end()) == -2);
  CHECK(*std::max_element(image.samples.begin(), image.samples.end()) == 3);
  CHECK(bake("normalize(0 * x)").at(1, 1) == 0);
}

TEST_CASE("at its own resolution a simulation's cells are the pixels, up to the edge") {
  for (const char* grid : {"center", "vertex"}) {
    const Settings canvas = {{"size", "33x17"}, {"grid", grid}};
    const Image input = bake("perlin()", canvas);
    Plane plane(33, 17);
    plane.values = input.samples;
    const double pitch = grid[0] == 'c' ? 1.0 / 33 : 1.0 / 32;
    Image expected = input;
    expected.samples = thermal(plane, {pitch, pitch}, 35, 1).values;
    CHECK(difference(bake("thermal(perlin(), 33)", canvas), expected) < 1e-6);
  }
}

TEST_CASE("a preview has the same rivers as a full bake") {
  const char* text = "h = normalize(fbm(perlin(), 8)); flow(erode(h, 60), 60)";
  const Image small = bake(text, {{"size", "33"}, {"grid", "vertex"}});
  const Image large = bake(text, {{"size", "129"}, {"grid", "vertex"}});
  int differing = 0;
  for (int i = 0; i < 33 * 33; ++i)
    differing += small.samples[i] != large.at(i % 33 * 4, i / 33 * 4) ? 1 : 0;
  CHECK(differing == 0);
}

TEST_CASE("an image comes back exactly at its own size, and holds or repeats past it") {
  const TempFolder folder;
  const Image original = bake("white()", {{"size", "37x21"}});
  write_image(original, {.format = &format_from_name("exr"), .encoding = kFloat}, folder / "a.exr",
              {});
  const std::string path = folder / "a.exr";
  for (const char* filter : {"linear", "cubic", "nearest"}) {
    for (const char* grid : {"center", "vertex"}) {
      const Settings canvas = {
          {"size", "37x21"}, {"grid", grid}, {"extent", "0.7"}, {"origin", "1234.5,-0.1"}};
      CHECK(same_bits(original,
                      bake(fmt::format(R"(image("{}", filter="{}"))", path, filter), canvas)));
    }
  }
  const std::string text = fmt::format(R"(image("{}"))", path);
  const RunOptions outside{.window = Rect{-37, 42, 37, 21}};
  CHECK(same_bits(original, bake(text, {{"size", "37x21"}, {"wrap", "xy"}}, outside)));
  CHECK(bake(text, {{"size", "37x21"}}, outside).at(5, 5) == original.at(0, 20));
  CHECK(bake(text, {{"size", "74x42"}}).at(1, 0) ==
        Approx(0.75 * original.at(0, 0) + 0.25 * original.at(1, 0)));

  write_image(bake(R"("#804020")"), {&format_from_name("png")}, folder / "c.png", {});
  const std::string color = folder / "c.png";
  CHECK(bake(fmt::format(R"(image("{}"))", color)).at(0, 0, 0) ==
        Approx(exact::srgb_to_linear(128.0 / 255)));
  CHECK(bake(fmt::format(R"(image("{}", data=true))", color)).at(0, 0, 0) == Approx(128.0 / 255));
}

TEST_CASE("layer weights sum to exactly 255 at every pixel") {
  const std::string masks = "masks = [perlin(), simplex(), max(white(), 0) * (u > 0.5), value()]\n";
  for (const int samples : {1, 3}) {
    const Image packed = bake(masks + "weights(masks)", {{"size", "64"}}, {.samples = samples});
    int wrong = 0;
    for (std::size_t i = 0; i < packed.samples.size(); i += 4) {
      long total = 0;
      for (int c = 0; c < 4; ++c) total += std::lround(packed.samples[i + c] * 255);
      wrong += total != 255 ? 1 : 0;
    }
    CHECK(wrong == 0);
    CHECK(
        bake(masks + "weights(masks, layer=3)", {{"size", "64"}}, {.samples = samples}).at(9, 40) ==
        packed.at(9, 40, 3));
  }
  CHECK(bake("weights([1, 3])").at(0, 0, 1) == Approx(191.0 / 255));
}

TEST_CASE("reads scattered over a huge area are refused rather than run for hours") {
  CHECK_THAT(error_from([] {
               bake("warp(blur(x, 0.001), by=white(), amount=1e4)", {{"size", "256"}});
             }),
             has("too large an area"));
}

}  // namespace texkiln::test
