// A picture that is shrunk, enlarged, turned, repeated and used as a stamp.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "images/studio.h"
#include "support/bake.h"

namespace texkiln::test {
namespace {

double mean_of(const Numbers& numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0.0) / static_cast<double>(numbers.size());
}

/// The mean of a square picture over each cell of a coarser grid, by brute force.
Numbers area_means(const Numbers& picture, int from, int to) {
  const auto overlap = [&](int cell, int pixel) {
    return std::max(
        0, std::min((cell + 1) * to, (pixel + 1) * from) - std::max(cell * to, pixel * from));
  };
  Numbers means(static_cast<std::size_t>(to) * to);
  for (int pixel = 0; pixel < to * to; ++pixel) {
    for (int cell = 0; cell < from * from; ++cell) {
      means[pixel] += picture[cell] * overlap(cell % from, pixel % to) *
                      overlap(cell / from, pixel / to) / (from * from);
    }
  }
  return means;
}

}  // namespace

TEST_CASE("a shrunk picture is the mean over each pixel's area, at any ratio") {
  const Studio studio;
  studio.output_of("texkiln bake -e 'white(freq=60)' --size 60 -o noise.exr");
  const std::string noise = R"(image("noise.exr", as="height"))";
  const Numbers picture = studio.floats(noise);
  CHECK(picture == studio.floats("white(freq=60)", "--size 60"));
  for (const int size : {59, 41, 30, 20, 19, 13, 7, 1}) {
    CAPTURE(size);
    const Numbers means = area_means(picture, 60, size);
    for (const char* flags : {"", "--samples 3"}) {
      CHECK(farthest(studio.floats(R"(image("noise.exr", as="data"))",
                                   fmt::format("--size {} {}", size, flags)),
                     means) < 1e-5);
    }
    if (60 % size != 0) continue;
    CHECK(farthest(studio.floats(noise, fmt::format("--size {}", size)), means) < 1e-6);
    CHECK(farthest(studio.floats(fmt::format("scale({}, {} / 60)", noise, size),
                                 fmt::format("--window 0,0,{0},{0}", size)),
                   means) < 1e-6);
  }
  CHECK(farthest(studio.floats(R"(image("thin_lines.png", as="mask"))", "--size 4"), {0.125}) == 0);
}

TEST_CASE("fine detail does not alias, however it is shrunk, turned or warped") {
  const Studio studio;
  const std::string lines = R"(image("thin_lines.png", as="mask", edge="repeat"))";
  for (const double factor : {0.031, 0.0107, 1e-3, 1e-9}) {
    for (const char* then : {"", "|> rotate(31)", "|> warp(by=perlin(), amount=0.05)"}) {
      CAPTURE(factor, then);
      // One line more or less under a pixel is as far as a true mean over its area could be off.
      CHECK(farthest(studio.floats(fmt::format("scale({}, {}) {}", lines, factor, then)), {0.125}) <
            factor + 1e-6);
    }
  }
  // Along the axis that is not shrunk, nothing is lost. The lines of each half are apart.
  CHECK(farthest(studio.floats(fmt::format("scale({}, y=0.01)", lines)),
                 {0.5, 0, 0, 0.5, 0, 0, 0, 0}) == 0);
}

TEST_CASE("a plane keeps its slope up to the edge, at any size") {
  const Studio studio;
  const double degrees = std::atan(60000.0 / 65535) * 180 / 3.141592653589793;
  const std::string ramp = R"(slope(image("ramp16.png", as="height", range=0..1)))";
  CHECK(farthest(studio.floats(ramp, "--size 16 --grid vertex"), {degrees}) < 1e-3);
  studio.output_of("texkiln bake -e '0.6 * x - 0.8 * y' --size 200 -o plane.exr");
  for (const int size : {200, 333, 173, 131, 90, 47}) {
    for (const char* filter : {"linear", "cubic"}) {
      CAPTURE(size, filter);
      const std::string text =
          fmt::format(R"(slope(image("plane.exr", as="height", filter="{}")))", filter);
      CHECK(farthest(studio.floats(text, fmt::format("--size {}", size)), {45}) < 0.01);
    }
  }
}

TEST_CASE("past its edge a picture is held, repeated, mirrored or empty") {
  const Studio studio;
  studio.write("row.csv", "1,2,4\n");
  const auto row = [&](const char* edge) {
    return studio.floats(fmt::format(R"(image("row.csv", as="height", edge="{}"))", edge),
                         "--window -4,0,11,1");
  };
  CHECK(row("hold") == Numbers{1, 1, 1, 1, 1, 2, 4, 4, 4, 4, 4});
  CHECK(row("repeat") == Numbers{4, 1, 2, 4, 1, 2, 4, 1, 2, 4, 1});
  CHECK(row("mirror") == Numbers{4, 4, 2, 1, 1, 2, 4, 4, 2, 1, 1});
  CHECK(row("empty") == Numbers{0, 0, 0, 0, 1, 2, 4, 0, 0, 0, 0});
  CHECK(row("auto") == Numbers{-2, -2, -2, 0, 1, 2, 4, 6, 7, 7, 7});
}

TEST_CASE("a stamp has its own shape, and covers its area at any size") {
  const Studio studio;
  studio.write("ones.csv", "1,1,1,1\n1,1,1,1\n");
  for (const double width : {0.5, 0.11, 0.004}) {
    CAPTURE(width);
    const std::string stamp = fmt::format(R"(image("ones.csv", as="mask", width={}))", width);
    CHECK(mean_of(studio.floats(stamp + " |> translate(0.5, 0.43)", "--size 64")) ==
          Approx(width * width / 2).epsilon(1e-4));
  }
  const Numbers turned = studio.floats(
      R"(image("ones.csv", as="mask", width=0.5) |> rotate(90) |> translate(0.5, 0.5))",
      "--size 8");
  for (int i = 0; i < 64; ++i) {
    CHECK(turned[i] == (i % 8 >= 3 && i % 8 < 5 && i / 8 >= 2 && i / 8 < 6 ? 1 : 0));
  }
  // A colour gains an alpha, and keeps its brightness where that fades.
  CHECK(studio.levels(R"(image("grey_as_rgb.png", as="color", width=1))",
                      "--size 3 --window 1,0,2,1") == Numbers{128, 128, 128, 128, 0, 0, 0, 0});
}

TEST_CASE("whole copies of a picture tile, and anything else is refused") {
  const Studio studio;
  studio.output_of("texkiln bake -e 'fbm(perlin())' --wrap xy --size 100 -o a.png");
  for (const char* text : {R"(scale(image("a.png", as="height"), 1 / 3))",
                           R"(scale(image("a.png", as="height", filter="cubic"), x=1, y=1 / 7))",
                           R"(scale(image("a.png", as="mask", edge="mirror"), 1 / 2))",
                           R"(rotate(image("a.png", as="mask", edge="repeat", width=0.2), 90))"}) {
    for (const char* grid : {"center", "vertex"}) {
      CAPTURE(text, grid);
      const int period = grid == std::string("center") ? 64 : 63;
      const std::string flags = fmt::format("--wrap xy --size 64 --grid {} --window ", grid);
      CHECK(studio.floats(text, flags + "0,0,64,64") ==
            studio.floats(text, flags + fmt::format("{},{},64,64", -period, 2 * period)));
    }
  }
  CHECK_THAT(studio.refusal(R"(scale(image("a.png", as="mask"), 0.4))", "--wrap x"), has("whole"));
  CHECK_THAT(studio.refusal(R"(image("a.png", as="mask", edge="mirror"))", "--wrap x"),
             has("even"));
  CHECK_THAT(studio.refusal(R"(image("a.png", as="mask", width=0.5))", "--wrap x"), has("repeat"));
}

TEST_CASE("a picture gives the same bits in any block, window and number of threads") {
  const Studio studio;
  studio.output_of(
      "texkiln bake -e 'with_alpha(rgb(u, worley(), v), white() > 0)' --size 53x41 "
      "-o a.png");
  for (const char* arguments :
       {R"(as="color", edge="empty")", R"(as="normal", edge="mirror", filter="cubic")",
        R"(as="height", channel="g")", R"(as="data", edge="repeat", filter="nearest")"}) {
    for (const char* then : {"scale(1.7)", "scale(0.3)", "scale(0.04) |> rotate(20)",
                             "scale(0.5) |> warp(by=perlin())"}) {
      const std::string text =
          fmt::format(R"(image("{}", {}) |> {})", (studio / "a.png").string(), arguments, then);
      CAPTURE(text);
      const Settings canvas = {{"size", "70x50"}, {"origin", "0.1,0"}};
      const Image whole = bake(text, canvas);
      CHECK(same_bits(whole, bake(text, canvas, {.threads = 3, .block = 7, .simd = "scalar"})));
      const Rect part{13, 5, 31, 1};
      CHECK(same_bits(crop(whole, part), bake(text, canvas, {.window = part})));
    }
  }
}

}  // namespace texkiln::test
