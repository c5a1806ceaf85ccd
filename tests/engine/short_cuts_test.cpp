// The kernels and the schedule choose short cuts by what they find in a block. A block of one pixel
// leaves them nothing to choose, and so shows what the others must give.
#include <fmt/format.h>

#include "bake/baker.h"
#include "bake/source.h"
#include "support/bake.h"
#include "support/catch.h"

namespace texkiln::test {
namespace {

void check_against_lone_pixels(const std::string& text, const Settings& canvas) {
  INFO(text);
  const Rect window{101, 59, 150, 70};
  const Image lone = bake(text, canvas, {.window = window, .block = 1});
  for (const Simd simd : supported_simd()) {
    INFO(name_of(simd));
    CHECK(same_bits(lone,
                    bake(text, canvas, {.window = window, .simd = std::string(name_of(simd))})));
  }
}

constexpr const char* kMaterial = R"(
  grain = fbm(perlin(freq=9), octaves=5) |> warp(by=perlin(), amount=0.1)
  level = 0.1 * grain + 0.05 * worley(freq=5)
  rgb(ao(level, radius=0.1), grain, x))";

std::ptrdiff_t noises_beside_the_chunks(const std::string& size, int threads) {
  Source source;
  source.load_text(kMaterial, "<text>");
  source.set_canvas("size", size);
  Baker baker(source.graph(), {.threads = threads});
  PassOutput output = baker.lower(source.graph().outputs[0]);
  return std::ranges::count_if(
      baker.engine().plan(baker.pass({output})).schedule.tape.steps, [](const Step& step) {
        return !step.shared && std::holds_alternative<op::Noise>(step.value->operation);
      });
}

}  // namespace

TEST_CASE("noise is the same by every walk and list, from large cells to small") {
  for (const char* noise :
       {"perlin(freq={})", "perlin(freq={}, dims=3)", "simplex(freq={})", "worley(freq={})",
        "worley(freq={}, feature=\"f3\")", "worley(freq={}, feature=\"edge\")",
        "worley(freq={}, dims=3, feature=\"edge\")",
        "worley(freq={}, metric=\"manhattan\", feature=\"edge\")"}) {
    for (const int frequency : {3, 14, 35, 90}) {
      const std::string source = fmt::format(fmt::runtime(noise), frequency);
      check_against_lone_pixels(source + " |> warp(by=fbm(perlin(freq=8)), amount=0.05)",
                                {{"size", "512"}, {"wrap", "xy"}});
      check_against_lone_pixels(source + " |> translate(white(freq=7), 0.3) |> rotate(200)",
                                {{"size", "512"}});
    }
  }
}

TEST_CASE("a position that is NaN or far away spoils no neighbour") {
  for (const char* source :
       {"perlin(freq=20)", "simplex(freq=20)", "worley(freq=6, feature=\"edge\")",
        "erode(perlin(), resolution=32)"}) {
    for (const char* push :
         {"0.05 * sqrt(n)", "select(n > 0, 0.01 * n, 1e7)", "0.01 / max(n, 0)"}) {
      check_against_lone_pixels(
          fmt::format("n = perlin(freq=12); select(n > 0, at({}, x=x + {}), 0)", source, push),
          {{"size", "512"}});
    }
  }
}

TEST_CASE("what went into a value under a wide halo is computed once, while that fits in memory") {
  CHECK(noises_beside_the_chunks("1024", 2) == 0);
  CHECK(noises_beside_the_chunks("1024", 512) == 7);

  const Image whole = bake(kMaterial, {{"size", "400"}});
  const Image grain =
      bake("fbm(perlin(freq=9), octaves=5) |> warp(by=perlin(), amount=0.1)", {{"size", "400"}});
  Image green = grain;
  for (std::size_t i = 0; i < green.samples.size(); ++i)
    green.samples[i] = whole.samples[i * whole.channels + 1];
  CHECK(same_bits(green, grain));
  const Rect window{-130, 290, 301, 77};
  CHECK(
      same_bits(crop(bake(kMaterial, {{"size", "400"}}, {.window = Rect{-200, 200, 400, 200}}),
                     {70, 90, 301, 77}),
                bake(kMaterial, {{"size", "400"}}, {.window = window, .threads = 3, .block = 40})));
}

}  // namespace texkiln::test
