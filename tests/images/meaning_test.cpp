// What `as` makes of a file, and what is said when it is left out.
#include <algorithm>

#include "images/studio.h"

namespace texkiln::test {

TEST_CASE("a mask or height is the same however its grey was saved") {
  const Studio studio;
  studio.output_of(
      "texkiln bake -e 'out m = u * v' --size 24x16 -o grey.png\n"
      "convert grey.png PNG24:rgb.png; convert grey.png PNG32:rgba.png\n"
      "convert grey.png PNG48:rgb16.png; convert grey.png -define png:color-type=3 palette.png\n"
      "convert grey.png -alpha set -define png:color-type=4 alpha.png\n"
      "gdal_translate -q palette.png palette.tif; oiiotool rgb.png -o rgb.tga\n"
      "gdal_translate -q palette.png palette.bmp; cwebp -quiet -lossless rgb.png -o a.webp\n"
      "oiiotool rgb.png -d float -o rgb.exr\n"
      "convert rgb.png -channel B -evaluate add 1% -quality 90 tinted.jpg\n"
      "convert rgb.png -define dds:compression=dxt1 bc1.dds");
  const Numbers grey = studio.read_by_gdal("grey.png");
  for (const char* name :
       {"grey.png", "rgb.png", "rgba.png", "rgb16.png", "palette.png", "alpha.png", "palette.tif",
        "rgb.tga", "palette.bmp", "a.webp", "rgb.exr"}) {
    CAPTURE(name);
    CHECK(farthest(studio.levels(fmt::format(R"(out m = image("{}", as="mask"))", name)), grey) ==
          0);
    if (name == std::string("rgb.exr")) continue;
    CHECK(farthest(studio.levels(fmt::format(R"(image("{}", as="height"))", name)), grey) == 0);
  }
  for (const char* name : {"tinted.jpg", "bc1.dds"}) {
    CHECK(farthest(studio.levels(fmt::format(R"(out m = image("{}", as="mask"))", name)), grey) <
          12);
  }
  CHECK(farthest(studio.floats(R"(image("grey_as_rgb.png", as="mask"))"), {128 / 255.0}) < 1e-7);
}

TEST_CASE("a coloured file needs a channel") {
  const Studio studio;
  CHECK_THAT(studio.refusal(R"(image("rgb.png", as="mask"))"), has("coloured") && has("channel="));
  CHECK(studio.levels(R"(out m = image("rgb.png", as="mask", channel="b"))").at(5) == 17);
  CHECK(
      farthest(studio.floats(R"(image("hidden_green.png", as="height", channel="a", range=2..7))"),
               {7, 2}) == 0);
  CHECK_THAT(studio.refusal(R"(image("rgb.png", as="mask", channel="a"))"), has("3 channels"));
  for (const char* arguments :
       {R"(channel="r")", "range=0..1", R"(green="down")", "width=1",
        R"(as="data", alpha="ignore")", R"(as="color", data=true)", R"(edge="mirror")"}) {
    CHECK_THAT(studio.refusal(fmt::format(R"(image("rgb.png", {}))", arguments)), has("only with"));
  }
}

TEST_CASE("grey in several channels is one number only where a preset would be refused") {
  const Studio studio;
  studio.output_of("texkiln bake -e 'u * v' --size 9 --for godot -o godot/");
  const Outcome number =
      studio.bake(R"(g = image("grey_as_rgb.png"); out m = g; out n = normal(g))", "--size 4");
  CHECK(farthest(numbers_in(number.out), {128 / 255.0}) < 1e-7);
  CHECK_THAT(number.err, has("read as one"));
  CHECK(studio.bake(R"(slope(image("godot/graph_height.exr")))", "--size 9 --strict").status == 0);
  CHECK(studio.floats(R"(image("godot/graph_height.exr", as="height"))") ==
        studio.floats("u * v", "--size 9"));

  const Outcome decoded = studio.bake(R"(image("grey_as_rgb.png").r)", "--size 4");
  CHECK(farthest(numbers_in(decoded.out), {0.21586}) < 1e-5);
  CHECK_THAT(decoded.err, has(R"(as="mask")"));
  CHECK_THAT(studio.refusal(R"(normal(image("rgb.png")))"), has("must be a number"));
}

TEST_CASE("a height comes back as it was") {
  const Studio studio;
  studio.output_of(
      "texkiln bake -e '(x * 256 - 0.5 + (y * 256 - 0.5) * 256) / 32767.5 - 1' "
      "--size 256 -o all.png");
  const Numbers levels = studio.levels(R"(image("all.png", as="height"))", "", 16);
  REQUIRE(levels.size() == 65536);
  for (int i = 0; i < 65536; i += 1) {
    if (levels[i] != i) FAIL("level " << i << " became " << levels[i]);
  }
  CHECK(farthest(studio.levels(R"(image("height16.png", as="height"))", "", 16),
                 {0, 16384, 32768, 65535}) == 0);
  CHECK(farthest(studio.floats(R"(image("scaled.tif", as="height"))"), {150, 250}) == 0);
  CHECK_THAT(studio.bake(R"(image("scaled.tif", as="height", range=0..1))").err, has("no effect"));
}

TEST_CASE("colours are filtered in linear light, weighted by alpha, and straightened") {
  const Studio studio;
  const auto shrunk = [&](const std::string& arguments) {
    return studio.levels(fmt::format(R"(image({}, as="color"))", arguments), "--size 4");
  };
  CHECK(farthest(shrunk(R"("checker.png")"), {188}) == 0);
  CHECK(farthest(shrunk(R"("hidden_green.png")"), {255, 0, 0, 128}) == 0);
  CHECK(farthest(shrunk(R"("hidden_green.png", alpha="ignore")"), {188, 188, 0}) == 0);
  CHECK(farthest(shrunk(R"("half_white.exr")"), {255, 255, 255, 128}) == 0);
  CHECK(farthest(shrunk(R"("half_white.exr", alpha="straight")"), {188, 188, 188, 128}) == 0);
  // At its own size even the colour under a clear pixel is kept.
  CHECK(studio.levels(R"(image("hidden_green.png", as="color"))") ==
        studio.read_by_gdal("hidden_green.png"));

  studio.output_of("oiiotool --pattern constant:color=0.4,0.2,0,0.4 4x4 4 -d uint8 -o assoc.tif");
  CHECK(farthest(shrunk(R"("assoc.tif")"), {255, 128, 0, 102}) <= 1);
}

TEST_CASE("normals are of unit length, with green as the file has it") {
  const Studio studio;
  const std::string bumps = "normal(0.05 * fbm(perlin(), octaves=2))";
  studio.output_of(fmt::format(
      "b() {{ texkiln bake -e '{}' --size 32 \"$@\"; }}\n"
      "b --bits 16 -o up.png; b --bits 16 --green down -o down.png; b -o signed.exr\n"
      "oiiotool up.png -d float -o unsigned.exr; oiiotool up.png --ch R,G,B=0 -o no_z.png",
      bumps));
  const Numbers truth = studio.floats(bumps, "--size 32");
  for (const char* file : {R"("up.png")", R"("down.png", green="down")", R"("signed.exr")",
                           R"("unsigned.exr")", R"("no_z.png")"}) {
    CAPTURE(file);
    CHECK(farthest(studio.floats(fmt::format(R"(image({}, as="normal"))", file)), truth) < 1e-4);
  }
  CHECK(farthest(studio.levels(R"(image("ridged_normal.png", as="normal"))", "--size 4"),
                 {128, 128, 255}) == 0);
  studio.output_of(R"(texkiln bake -e 'image("ridged_normal.png", as="normal")' --wrap xy --mips )"
                   "-o 'm{mip}.png'");
  CHECK(farthest(studio.read_by_gdal("m1.png"), {128, 128, 255}) == 0);
  CHECK(studio.levels(R"(image("up.png", as="normal"))", "--green down", 16).at(1) ==
        Approx(studio.read_by_gdal("down.png").at(1)).margin(1));
  CHECK_THAT(studio.refusal(R"(image("ramp16.png", as="normal"))"), has("bump map"));
}

TEST_CASE("packed data keeps its channels apart, in TIFF too") {
  const Studio studio;
  CHECK(farthest(studio.floats(R"(image("hidden_green.png", as="data"))", "--size 2"),
                 {0.5, 0.5, 0, 0.5}) == 0);
  studio.output_of(
      "texkiln bake -e 'pack(u, v, 0, u)' --size 4 -o data.tif\n"
      "texkiln bake -e 'with_alpha(rgb(u, v, 0), u)' --size 4 -o color.tif");
  CHECK_THAT(studio.output_of("gdalinfo data.tif"), !has("Alpha"));
  CHECK_THAT(studio.output_of("gdalinfo color.tif"), has("Alpha"));
}

TEST_CASE("every Exif orientation is turned as OpenImageIO and ImageMagick turn it") {
  const Studio studio;
  studio.output_of("texkiln bake -e 'rgb(u, v * v, 0.2)' --size 16x8 -o a.png");
  for (int orientation = 1; orientation <= 8; ++orientation) {
    CAPTURE(orientation);
    // A JPEG's Exif block, moved into the other two formats.
    studio.output_of(
        fmt::format("oiiotool a.png --orientation {} -o a.jpg\n"
                    "convert a.jpg exif.png; convert a.jpg exif:exif.bin\n"
                    "convert a.jpg -auto-orient -strip PNG24:upright.png\n"
                    "cwebp -quiet -lossless -exact exif.png -o plain.webp\n"
                    "webpmux -set exif exif.bin plain.webp -o a.webp",
                    orientation));
    for (const char* name : {"a.jpg", "exif.png", "a.webp"}) {
      studio.output_of(fmt::format(R"(texkiln bake -e 'image("{}", as="color")' -o b.png)", name));
      CHECK(studio.same("b.png upright.png --tolerance 6"));
    }
  }
  studio.output_of("texkiln bake -e u --like turned.jpg -o like.png");
  CHECK(studio.gdal_says("like.png", ".size[]") == Numbers{8, 16});
}

TEST_CASE("without `as`, what is likely to be wrong gets a note, which --strict lets pass") {
  const Studio studio;
  studio.output_of("texkiln bake -e 'out m = u' --size 8x4 -o wide.png");
  for (const auto& [text, flags, remedy] :
       {std::tuple(R"(image("scaled.tif"))", "--size 2", "scale and offset"),
        {R"(image("height16.png"))", "--size 4", R"(as="height")"},
        {R"(slope(image("ramp16.png")))", "--size 16", "along the border"},
        {R"(out m = image("thin_lines.png"))", "--size 5", "aliases"},
        {R"(out m = scale(image("thin_lines.png"), 0.1))", "--size 64", "aliases"},
        {R"(image("hidden_green.png"))", "--size 16", "bleed"},
        {R"(image("half_white.exr") * u)", "--size 4", "multiplied by alpha"},
        {R"(image("ridged_normal.png"))", "--size 8 --green down", R"(as="normal")"},
        {R"(out m = image("turned.jpg"))", "--size 16x8", "Exif"},
        {R"(out m = image("wide.png"))", "--window 0,0,512,1", "own size"},
        {R"(out m = image("big_endian.raw", size=[16, 16]))", "--size 16", R"(endian="big")"}}) {
    CAPTURE(text);
    const Outcome outcome = studio.bake(text, std::string(flags) + " --strict");
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, has("note:") && has(remedy));
  }
  CHECK(studio.floats(R"(image("rgb.png"))", "--size 8").size() == std::size_t{8} * 8 * 3);
  CHECK(studio.floats(R"(out m = image("wide.png"))", "--size 8x4").size() == 32);
}

}  // namespace texkiln::test
