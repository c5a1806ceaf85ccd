// Tiles, the stage cache, volumes, mips and memory, through the program.
#include <fmt/format.h>

#include <cstring>

#include "support/catch.h"
#include "support/sanitizer.h"
#include "support/shell.h"

namespace texkiln::test {
namespace {

const std::string kEverything =
    "h = normalize(blur(erode(fbm(perlin()), resolution=48), 0.02)) + blur(white(), 0.2); "
    "out height = h; out normal = normal(h); out shade = ao(h, 0.3)";

std::vector<float> floats_of(const std::string& bytes) {
  std::vector<float> values(bytes.size() / sizeof(float));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

}  // namespace

TEST_CASE("a lone tile is the same part of the whole bake") {
  const Shell shell;
  shell.write("g.kiln", kEverything);
  const std::string bake =
      "texkiln bake g.kiln --size 129 --grid vertex --range auto --dither --format r16 ";
  shell.output_of(bake + "-o whole/; " + bake + "--tiles 2x4 --only 1,2 -o tile/");
  for (const auto& [name, bytes] : {std::pair("height", 2), {"normal", 6}, {"shade", 2}}) {
    const std::string whole = shell.read(fmt::format("whole/g_{}.r16", name));
    std::string part;
    for (int y = 64; y <= 96; ++y) part += whole.substr((y * 129 + 64) * bytes, 65 * bytes);
    CHECK((part == shell.read(fmt::format("tile/g_{}_x1_y2.r16", name))));
  }
}

TEST_CASE("files are the same bytes on any threads, block and SIMD target") {
  const Shell shell;
  shell.write("g.kiln", kEverything);
  for (const char* format : {"png", "exr", "raw"}) {
    const std::string bake = fmt::format("texkiln bake g.kiln --size 300x200 --format {} ", format);
    shell.output_of(bake + "--threads 1 -o a/");
    shell.output_of(bake + "--threads 7 --block 17 --simd scalar -o b/");
  }
  CHECK(shell.files().size() == 19);
  CHECK(shell.run("diff -r a b").status == 0);
}

TEST_CASE("two runs from two folders give the same bytes in every format") {
  const Shell shell;
  for (const char* folder : {"a/one", "b/another"})
    shell.write(std::string(folder) + "/g.kiln", "perlin() / 2 + 0.5");
  const std::string all =
      "for f in png exr tif dds raw csv tga bmp jpg hdr glb obj; do texkiln bake $PWD/g.kiln "
      "--size 9 -o $PWD/h.$f || exit; done";
  shell.output_of("(cd a/one; " + all + ") && sleep 1 && cd b/another && " + all);
  CHECK(shell.files().size() == 26);
  CHECK(shell.run("diff -r a/one b/another").status == 0);
}

TEST_CASE("explain shows snapped frequencies, stages, halos, memory and the graph") {
  const Shell shell;
  const std::string explain =
      "texkiln explain --expression 'h = erode(perlin(3.3), 64); normal(h)' --wrap xy --size "
      "200x100 ";
  const std::string text = shell.output_of(explain + "--output n.png");
  CHECK_THAT(text, has("perlin: x 3.3 -> 3 (3 cells), y 3.3 -> 4 (2 cells)"));
  CHECK_THAT(text, has("erode: first, over all of 64x32"));
  CHECK_THAT(text, has("halo 1x1 pixels"));
  CHECK_THAT(text, has("Memory needed: "));
  CHECK_THAT(shell.output_of(explain + "--dot"), has(R"([label="h = erode\nresolution=64"])"));
  CHECK(shell.files().empty());
}

TEST_CASE("what would otherwise pass unseen is said") {
  const Shell shell;
  CHECK_THAT(shell.run("texkiln bake -e '8 * x' --size 8 --range auto -o a.png").err,
             has("--range 0.5..7.5"));
  CHECK_THAT(shell.run("texkiln bake - --size 8 -o a.png", "out h = x\n-y").err,
             has("`h` is not baked"));
  CHECK_THAT(shell.run("texkiln bake - -o a.png", "use \"marble\"\nuse \"wood\"\nheight").err,
             has("defined twice"));
  CHECK_THAT(shell.run("texkiln check -e x --golden g --diff ./g/").err, has("another folder"));
  CHECK_THAT(shell.run("texkiln bake -e 'lerp(0, 1, x)' -o a.png").err, has("type mix(a, b, t)"));
}

TEST_CASE("the cache is used, is keyed by content, and survives damage and company") {
  const Shell shell;
  const std::string bake =
      "texkiln bake -e 'erode(fbm(perlin()), 48)' --size 40 --format r32 -o - ";
  const std::string plain = shell.output_of(bake);
  shell.output_of("for i in 1 2 3 4; do " + bake + "--cache c > $i & done; wait");
  for (const char* copy : {"1", "2", "3", "4"}) CHECK((shell.read(copy) == plain));
  const std::string entry = shell.output_of("ls -i c");
  CHECK(std::count(entry.begin(), entry.end(), '\n') == 1);

  // An entry that is used is not written again, even at another size.
  shell.output_of(bake + "--cache c --size 64");
  CHECK(shell.output_of("ls -i c") == entry);
  for (const char* damage : {"printf xxxx | dd of=$(echo c/*) bs=1 seek=500 conv=notrunc",
                             "truncate -s 90 c/*", "truncate -s 0 c/*"}) {
    shell.output_of(std::string("cp c/* good; ") + damage);
    CHECK((shell.output_of(bake + "--cache c") == plain));
    CHECK(shell.run("cmp c/* good").status == 0);
  }
  CHECK((shell.output_of(bake + "--cache c --seed 1") == shell.output_of(bake + "--seed 1")));
}

TEST_CASE("a volume is the same as raw, as slices and as an atlas") {
  const Shell shell;
  const std::string bake = "texkiln bake -e 'x + 10 * y + 100 * z' --size 3x2x4 --extent 3 ";
  shell.output_of(bake + "-o v.r32; " + bake + "-o 's{z}.r32'; " + bake + "--atlas 2 -o atlas.r32");
  const std::vector<float> volume = floats_of(shell.read("v.r32"));
  const std::vector<float> atlas = floats_of(shell.read("atlas.r32"));
  REQUIRE(volume.size() == 24);
  REQUIRE(atlas.size() == 24);
  for (int i = 0; i < 24; ++i) {
    const int x = i % 3;
    const int y = i / 3 % 2;
    const int z = i / 6;
    CHECK(volume[i] == x + 10 * y + 100 * z + 55.5);
    CHECK(atlas[(z / 2 * 2 + y) * 6 + z % 2 * 3 + x] == volume[i]);
  }
  CHECK(shell.output_of("cat s0.r32 s1.r32 s2.r32 s3.r32") == shell.read("v.r32"));
  CHECK_THAT(shell.run(bake + "-o v.png").err, has("put {z} in the path"));
}

TEST_CASE("mips filter colour in linear light, keep normals unit, and respect wrap") {
  const Shell shell;
  shell.output_of("texkiln bake -e 'rgb(checker(8) > 0, 0, 1)' --size 8x4 --mips -o 'c{mip}.r8'");
  CHECK(shell.files() == std::vector<std::string>{"c0.r8", "c1.r8", "c2.r8", "c3.r8"});
  CHECK(shell.read("c3.r8") == std::string("\xBC\x00\xFF", 3));  // Half the light is level 188.

  shell.output_of("texkiln bake -e 'normal(perlin())' --size 16 --mips -o 'n{mip}.r32'");
  const std::vector<float> n = floats_of(shell.read("n2.r32"));
  CHECK(n[0] * n[0] + n[1] * n[1] + n[2] * n[2] == Approx(1));

  const std::string stripe =
      "texkiln bake -e 'fract(u) < 0.125' --size 8 --mips -o 'w{mip}.r32' --wrap ";
  shell.output_of(stripe + "x");
  CHECK(floats_of(shell.read("w1.r32"))[3] == 0.125);
  shell.output_of(stripe + "none");
  CHECK(floats_of(shell.read("w1.r32"))[3] == 0);

  // One DDS file holds the same levels, largest first.
  const std::string volume = "texkiln bake -e 'perlin()' --size 8x8x4 --wrap xyz --bits 32 --mips ";
  shell.output_of(volume + "-o v.dds; " + volume + "-o 'v{mip}.r32'");
  CHECK(shell.read("v.dds").ends_with(shell.output_of("cat v0.r32 v1.r32 v2.r32 v3.r32")));
}

TEST_CASE("a 16385-pixel heightmap and its normal map bake in 128 MiB") {
  if (kSanitized) return;
  const Shell shell;
  const Outcome outcome = shell.run(
      "ln -s /dev/null terrain_height.png; ln -s /dev/zero terrain_normal.png; ulimit -v 131072; "
      "texkiln bake terrain --size 16385 -o ./");
  CHECK(outcome.err.empty());
  CHECK(outcome.status == 0);
}

}  // namespace texkiln::test
