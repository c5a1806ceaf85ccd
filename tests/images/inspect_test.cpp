// What `inspect` takes a file for, and that the call which it gives reads the file.
#include "images/studio.h"

namespace texkiln::test {

TEST_CASE("inspect says what a file seems to be, and how to read it") {
  const Studio studio;
  studio.output_of(
      "b() { texkiln bake --size 64 -e \"$@\"; }; n='normal(0.1 * fbm(perlin()))'\n"
      "b \"$n\" -o up.png; b \"$n\" --green down -o down.jpg; b \"$n\" --green down -o down.exr\n"
      "b \"n = $n; pack(n.r, n.g) / 2 + 0.5\" -o two.dds; b 'pack(u, v, 0, u)' -o packed.tif\n"
      "b 'pack(u, v, 0.1, worley() / 2 + 0.1)' -o height_in_alpha.png\n"
      "b 'with_alpha(\"#fff\", u > v)' -o brush.png\n"
      "gdal_translate -q -ot Int16 -a_srs EPSG:2229+6360 -a_ullr 0 16 16 0 ramp16.png feet.tif");
  for (const auto& [name, kind, arguments] :
       {std::tuple("rgb.png", "color", R"(as="color"))"),
        {"hidden_green.png", "color", R"(as="color"))"},
        {"height_in_alpha.png", "color", R"(as="color", alpha="ignore"))"},
        {"grey_as_rgb.png", "grey", R"(as="mask"))"},
        {"brush.png", "grey", R"(as="mask", channel="a"))"},
        {"height16.png", "grey", R"(as="height"))"},
        {"big_endian.raw", "grey", R"(as="height", size=[16, 16], endian="big"))"},
        {"up.png", "normal", R"(as="normal"))"},
        {"two.dds", "normal", R"(as="normal"))"},
        {"down.jpg", "normal", R"(as="normal", green="down"))"},
        {"down.exr", "normal", R"(as="normal", green="down"))"},
        {"packed.tif", "data", R"(as="data"))"},
        {"sparse.tif", "elevation", R"(as="height", fill=0))"},
        {"feet.tif", "elevation", "0.3048 * image("},
        {"grid.asc", "elevation", R"(as="height"))"}}) {
    CAPTURE(name);
    const std::string seems =
        fmt::format("texkiln inspect {} --json | jq -j .files[0].seems", name);
    CHECK(studio.output_of(seems + ".kind") == kind);
    const std::string call = studio.output_of(seems + ".call");
    CHECK_THAT(call, has(arguments));
    CHECK_FALSE(studio.floats(call).empty());
  }
  CHECK_THAT(
      studio.output_of("texkiln inspect grid.asc up.png"),
      has("cells of 30 by 30 m") && has("green up") && has(R"(image("up.png", as="normal"))"));
}

}  // namespace texkiln::test
