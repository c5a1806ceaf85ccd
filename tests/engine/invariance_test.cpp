// A pixel depends on the graph, the canvas and its own index, and on nothing else.
#include <cfenv>

#include "base/number.h"
#include "export/write_image.h"
#include "nodes/registry.h"
#include "support/bake.h"
#include "support/catch.h"
#include "support/temp_folder.h"

namespace texkiln::test {
namespace {

void check_invariant(const std::string& text, const Settings& canvas, int samples = 1) {
  INFO(text);
  const Image whole = bake(text, canvas, {.samples = samples, .threads = 1});
  for (const int threads : {2, 7}) {
    CHECK(same_bits(whole, bake(text, canvas, {.samples = samples, .threads = threads})));
  }
  for (const int block : {17, 256}) {
    CHECK(same_bits(whole, bake(text, canvas, {.samples = samples, .block = block})));
  }
  for (const Simd simd : supported_simd()) {
    INFO(name_of(simd));
    CHECK(same_bits(whole,
                    bake(text, canvas, {.samples = samples, .simd = std::string(name_of(simd))})));
  }
  const Rect window{13, 7, 29, 11};
  CHECK(same_bits(crop(whole, window),
                  bake(text, canvas, {.window = window, .samples = samples, .block = 1})));
  const Rect corner{whole.width - 37, whole.height - 19, 37, 19};
  CHECK(same_bits(crop(whole, corner), bake(text, canvas, {.window = corner, .samples = samples})));
}

}  // namespace

TEST_CASE("every example has the same floats on any threads, block, window and SIMD target") {
  const TempFolder folder;
  write_image(bake("u * v", {{"size", "23x31"}}), {&format_from_name("png")}, folder / "mask.png",
              {});
  for (const Node& node : built_in_nodes().nodes()) {
    if (node.gives_points) continue;  // tests/terrain has these.
    std::string example(node.example);
    if (const std::size_t at = example.find("mask.png"); at != std::string::npos) {
      example.insert(at, folder.path().string() + "/");
    }
    check_invariant(example, {{"size", "101x67"}, {"seed", "3"}});
  }
}

TEST_CASE("instances are invariant and tile, however they are nested, warped or filtered") {
  for (const char* text :
       {"scatter(fbm(simplex(freq=30)), freq=40, radius=0.03, size=0.2..1, angle=0..360, "
        "combine=\"add\")",
        "warp(scatter(rgb(random(), x, y, fill(polygon(5, 0.1))), freq=7, radius=0.1), "
        "by=white(freq=9), amount=0.5)",
        "scatter(material(height=perlin(freq=9), opacity=fill(circle(0.15))), freq=6, radius=0.15, "
        "angle=0..90).normal",
        "scatter(scatter(random(), freq=30, radius=0.02), radius=0.2, size=0.5..1, angle=90 * "
        "perlin())",
        "layout(scatter(random() * fill(box(0.05)), freq=12, radius=0.04), \"hex\")",
        "layout(blur(white(freq=50), 0.02) + ao(perlin(freq=20) / 30), \"herringbone\", freq=6)",
        "scatter(blur(worley(freq=30), 0.02), radius=0.2, density=blur(worley(), 0.05))",
        "normal(scatter(bevel(path(\"M-.1 0Q0-.1.1 0Z\"), 0.02), radius=0.1, angle=0..360))",
        "warp(material(height=perlin()), by=simplex()).normal",
        "distance_to(perlin()) + regions(worley(), \"u\") + blue_noise()"}) {
    const Settings canvas = {{"size", "100x75"}, {"wrap", "xy"}};
    check_invariant(text, canvas);
    INFO(text);
    CHECK(same_bits(bake(text, canvas), bake(text, canvas, {.window = Rect{-300, 150, 100, 75}})));
  }
}

TEST_CASE("a picture too large for the cache has the same floats as its windows") {
  // The odd width starts rows at every place in a cache line.
  const Settings canvas = {{"size", "2051x2050"}};
  for (const Simd simd : supported_simd()) {
    const Image whole = bake("u + 3 * v", canvas, {.simd = std::string(name_of(simd))});
    for (const Rect window : {Rect{0, 0, 2051, 130}, Rect{0, 1900, 2051, 150}}) {
      CHECK(same_bits(crop(whole, window), bake("u + 3 * v", canvas, {.window = window})));
    }
  }
}

TEST_CASE("every path through the noise kernels is invariant too") {
  for (const char* noise :
       {"perlin(dims=1)", "perlin(dims=3)", "perlin(dims=4, interp=\"cosine\")", "value(dims=3)",
        "perlin(derivative=\"y\")", "simplex()", "simplex(freq=40)", "simplex(gradients=\"grid8\")",
        "simplex(dims=3)", "smooth_simplex()", "smooth_simplex(dims=3)", "worley(freq=2)",
        "worley(freq=2, dims=3)", "worley(freq=50)",
        "worley(feature=\"f2-f1\", metric=\"manhattan\")", "worley(feature=\"id\", jitter=0)",
        "worley(feature=\"edge\", metric=\"chebyshev\")"}) {
    const std::string text = noise;
    check_invariant(text, {{"size", "150x40"}, {"origin", "-1e9,2e8,0.3"}});
    check_invariant("scale(" + text + ", -1)",
                    {{"size", "65x33"}, {"wrap", "xy"}, {"grid", "vertex"}});
    check_invariant("warp(" + text + ", by=perlin(), amount=0.2)",
                    {{"size", "90x30"}, {"wrap", "x"}});
  }
}

TEST_CASE("so do raster nodes: wide, nested, warped, supersampled and on volumes") {
  for (const char* text :
       {"blur(white(), 0.01)", "blur(white(), 0.08)", "blur(checker(), 0.3)",
        "ao(perlin(), radius=0.4)", "normal(blur(slope(perlin()), 0.06))",
        "warp(blur(worley(), 0.03), by=perlin(), amount=0.3)",
        "warp(normal(perlin()), by=white(), amount=0.2)", "fbm(blur(perlin(), 0.02), 3)",
        "normal(normalize(erode(fbm(perlin()), resolution=32)))"}) {
    check_invariant(text, {{"size", "80x50"}});
    check_invariant(text, {{"size", "49x25"}, {"wrap", "xy"}, {"grid", "vertex"}}, 2);
  }
  check_invariant("normalize(blur(perlin(), 0.2))", {{"size", "48x20x3"}});
  check_invariant("ao(perlin(freq=40), radius=0.3)", {{"size", "600x20"}});
}

TEST_CASE("the sign of a zero does not depend on what else is in the graph") {
  const Settings canvas = {{"size", "2x1"}, {"grid", "vertex"}};
  CHECK(bake("pack(clamp(1 / -x), clamp(1 / (0 - x)))", canvas).samples ==
        std::vector<float>{1, 1, 0, 0});
}

TEST_CASE("the host program's rounding mode changes no pixel") {
  const char* text = "k = 1 / 3; sin(fbm(perlin(freq=10 * k)) / 3)";
  const Image usual = bake(text);
  std::fesetround(FE_UPWARD);
  const Image rounded_up = bake(text);
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK(same_bits(usual, rounded_up));
  CHECK(mode == FE_UPWARD);
}

TEST_CASE("the first bad pixel is named, however the work is cut") {
  for (const int threads : {1, 2, 7}) {
    for (const int block : {1, 17, 256}) {
      const std::string message = error_from([&] {
        bake("sqrt(100.2 - y - (x > 30))", {{"size", "40x300"}, {"extent", "40"}},
             {.threads = threads, .block = block});
      });
      CHECK_THAT(message, has("output `height` is NaN at pixel (30, 99)"));
    }
  }
}

}  // namespace texkiln::test
