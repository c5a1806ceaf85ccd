// Judging pictures from a script: compare, inspect, and check with golden files or a lock.
#include "pipeline/expect.h"
#include "support/paths.h"

namespace texkiln::test {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view kMaps =
    "canvas size=16\n"
    "param lift = 0\n"
    "out height = 0.5 + 0.3 * perlin() + lift\n"
    "out color = rgb(height, u, v)\n"
    "out pair = pack(height, u)\n";

constexpr std::string_view kChain =
    "use \"lib.kiln\"\n"
    "canvas size=16\n"
    "param relief = 9\n"
    "out height(range=-9..9) = ground\n"
    "ground = relief * warp(peaks, by=push, amount=0.1)\n"
    "peaks = perlin(freq=2 * cells)\n"
    "push = [simplex(), 0]\n"
    "spare = sqrt(u - 0.5)\n";

/// A folder with chain.kiln, the library that it uses, and its lock.
class Locked : public Shell {
 public:
  Locked() {
    write("lib.kiln", "cells = 2\nunused = worley()\n");
    write("chain.kiln", kChain);
    output_of("texkiln check chain.kiln --lock chain.lock --update");
  }

  /// Runs `change`, and then the check.
  void check(const std::string& change, const std::string& flags, int status,
             const Names& parts) const {
    expect(*this, change + "\ntexkiln check chain.kiln --lock chain.lock " + flags, status, parts);
  }
};

}  // namespace

TEST_CASE("compare") {
  const Shell shell;
  shell.write("a.r8", std::string(6, '\x10'));
  const std::string odd = tests_windows() ? "b&.r8" : "b<&>.r8";
  shell.write(odd, std::string(5, '\x10') + '\x13');
  const std::string compare = "texkiln compare a.r8 '" + odd + "' --size 3x2 ";
  expect(shell, compare + "--diff d.png --junit j.xml", 1, {"1 of 6 pixels", "3 steps at 2,1"});
  CHECK_THAT(shell.read("j.xml"),
             has("failures=\"1\"") && has(tests_windows() ? "b&amp;.r8" : "b&lt;&amp;&gt;.r8"));
  CHECK(json_from(shell, "texkiln inspect d.png")["files"][0]["width"] == 3);
  CHECK(json_from(shell, compare)["cases"][0]["comparison"]["largest_difference"] == 3);
  expect(shell, compare + "--tolerance 2", 1);
  expect(shell, compare + "--tolerance 3 --diff d.png", 0, {"within the tolerance"});
  CHECK(!std::filesystem::exists(shell / "d.png"));
  CHECK(shell.run(compare + "--tolerance 3 -q").err.empty());

  expect(shell, "texkiln compare a.r8 '" + odd + "' --size 2x1 --channels 3", 1, {"in channel 2"});
  expect(shell, "cp a.r8 a.raw; texkiln compare a.r8 a.raw --size 3x2 --bits 8", 0);
  expect(shell, "texkiln compare a.r8 a.r8", 2, {"give its size"});
  expect(shell, "texkiln compare a.r8 nothing.r8", 2, {"`nothing.r8` does not exist"});
  expect(shell, compare + "--tolerance -1", 2, {"--tolerance"});
  expect(shell, compare + "--diff d.exr", 2, {".png"});
  expect(shell, compare + "--junit a.r8", 2, {"an input"});
  expect(shell, "texkiln compare e.png a.r8 --diff ./e.png", 2, {"an input"});
  CHECK(shell.read("a.r8").size() == 6);
}

TEST_CASE("A .raw file is read at every depth that a bake gives it") {
  const auto [format, bits] =
      GENERATE(table<std::string, std::string>({{"r8", "8"}, {"r16", "16"}, {"r32", "32"}}));
  const Shell shell;
  const std::string bake = "texkiln bake -e 'pack(u, v, 1)' --size 2x1 --bits " + bits;
  shell.output_of(bake + " -o a.tif && " + bake + " -o a.raw --format " + format);
  expect(shell, "texkiln compare a.raw a.tif", 0, {"identical"});
  const nlohmann::json file =
      json_from(shell, "texkiln inspect a.raw --size 2x1 --channels 3 --bits " + bits)["files"][0];
  CHECK(file["format"] == format);
  CHECK(file["sample_type"] == (bits == "32" ? "float" : "unsigned"));
  CHECK(file["min"][0] == (bits == "32" ? 0.25 : bits == "16" ? 16384 : 64));
}

TEST_CASE("inspect fails only when asked to") {
  const Shell shell;
  shell.output_of(
      "texkiln bake -e 'perlin()' --size 64 -o good.png\n"
      "texkiln bake -e 'clamp(4 * perlin(), -1, 1)' --size 64x32 -o cut.r16");
  CHECK_THAT(shell.output_of("texkiln inspect good.png --strict"), has("64x64") && has("16-bit"));
  CHECK_THAT(shell.output_of("texkiln inspect good.png cut.r16 --size 64x32"), has("clipped"));
  expect(shell, "texkiln inspect cut.r16 --size 64x32 --strict", 1, {"--strict"});
  CHECK(json_from(shell, "texkiln inspect cut.r16 --size 64x32")["files"][0]["height"] == 32);
  expect(shell, "texkiln inspect nothing.png", 2, {"no such file"});
}

TEST_CASE("Golden files of every format and layout pass until a pixel changes") {
  const std::string flags = GENERATE(
      "", "--format exr", "--format exr --bits 16", "--format r16", "--format raw --bits 8",
      "--format r8", "--format r32", "--format csv", "--format tga", "--format jpg", "--format bmp",
      "--format hdr", "--format tif --compress small", "--format dds --mips", "--mips",
      "--size 8x4x2", "--size 8x4x2 --format raw", "--size 8x4x2 --format csv",
      "--size 8x4x2 --atlas 2", "--tiles 2x2 --seeds 1..2", "--tiles 2x2 --shard 1/2",
      "--for unity --size 65 --tiles 2x2 --only 1,0", "--for godot",
      "--window 90,0,8,4 --out height", "--dither --samples 2",
      "--wrap xy --seed 3 --extent 2 --origin 1,1 --grid vertex --range -2..2 --out height");
  const Shell shell;
  shell.write("maps.kiln", kMaps);
  const std::string check = "TMPDIR=. texkiln check maps.kiln --golden 'g{1}' " + flags;
  expect(shell, check + " --update && texkiln bake maps.kiln -o b/ " + flags + " && diff -r b g*",
         0);
  const Names before = shell.files();
  expect(shell, check, 0, {"identical"});
  expect(shell, check + " --set lift=0.1", 1, {"differ"});
  CHECK(shell.files() == before);
}

TEST_CASE("Each way to fail a golden test has its own message and report") {
  const Shell shell;
  shell.write("maps.kiln", kMaps);
  const std::string check = "texkiln check maps.kiln --golden g --junit j.xml --diff d ";
  const auto fails = [&](const std::string& command, int status, const std::string& kind,
                         const std::string& message) {
    expect(shell, "rm -f j.xml; " + command, status, {message});
    CHECK_THAT(shell.read("j.xml"), has("type=\"" + kind + "\""));
    CHECK(json_from(shell, command)["cases"][0]["failure"] == kind);
  };
  fails(check, 1, "missing_file", "--update writes it");
  expect(shell, check + "--update", 0);
  fails(check + "--size 8", 1, "size_mismatch", "is 16x16 but `the bake` is 8x8");
  fails(check + "--bits 8", 1, "bit_depth_mismatch", "16-bit");
  fails(check + "--set lift=0.001", 1, "pixels_differ", "d/maps_height.png.diff.png");
  CHECK(std::filesystem::exists(shell / "d/maps_height.png.diff.png"));
  expect(shell, check + "--set lift=0.001 --tolerance 34", 0, {"within the tolerance"});
  CHECK(std::filesystem::is_empty(shell / "d"));
  CHECK_THAT(shell.read("j.xml"), has("tests=\"3\" failures=\"0\""));

  const std::string other = "texkiln check --golden g --junit j.xml --size 2 --format csv -e ";
  shell.write("g/graph_height.csv", "nan,1\n1,1\n");
  fails(other + "1", 1, "nan", "holds it in 1 pixel");
  fails(other + "'sqrt(-u)'", 1, "nan", "is NaN at pixel (0, 0)");
  fails(other + "'assert mean(u) > 1; u'", 1, "assertion", "0.5 > 1 is false");
  fails(other + "'perlin('", 2, "error", "error");
  shell.write("g/maps_height.png", "not a picture");
  fails(check, 2, "error", "ok   maps_color.png");

  expect(shell, "texkiln check maps.kiln", 2, {"--golden DIR or --lock FILE"});
  expect(shell, check + "--format obj", 2, {"mesh"});
  expect(shell, check + "--junit maps.kiln", 2, {"an input"});
  expect(shell, check + "--junit g/maps_color.png", 2, {"a golden file"});
  expect(shell, "TMPDIR=none " + check, 3, {"TMPDIR"});
  CHECK(shell.read("maps.kiln") == kMaps);
}

TEST_CASE("A failed update or an interrupted check leaves everything as it was") {
  const Shell shell;
  const std::string check = "TMPDIR=. texkiln check --golden g --tiles 2x1 --size 16 -e ";
  expect(shell, check + "u --update && cp -r g old", 0);
  const Names before = shell.files();
  expect(shell, check + "'sqrt(0.6 - u)' --update", 1, {"NaN"});
  // Job control keeps the shell from having its child ignore SIGINT. Wine turns that into Ctrl-C,
  // and passes on the low byte of Windows's status.
  expect(shell,
         "set -m\n" + check +
             "'fbm(simplex())' --size 40000 --threads 1 &\n"
             "until ls .texkiln-* || ! kill -0 $!; do sleep 0.01; done; kill -INT $!; wait $!",
         tests_windows() ? 0x3A : 130);
  expect(shell, "diff -r g old", 0);
  CHECK(shell.files() == before);
}

TEST_CASE("A lock lists what is used in dependency order, however it is computed") {
  const Locked shell;
  CHECK(shell.output_of("cut -d ' ' -f 1,2 chain.lock | tr '\\n' ,") ==
        "texkiln-lock 1,canvas extent=1,canvas grid=center,canvas origin=0,0,0,0,canvas seed=0,"
        "canvas size=16x16,canvas wrap=none,value relief,value cells,value peaks,value push,"
        "value ground,output height,value spare,end,");
  CHECK_THAT(shell.read("chain.lock"),
             has("value relief 9\n") && has(" bits=16 format=png range=-9..9 type=number\n"));
  shell.check("", "--threads 3 --block 5 --simd scalar", 0, {"unchanged"});
  shell.check("echo 'cells = 2; unused = 7' > lib.kiln", "", 0, {"definitions: unchanged"});
  shell.check("sed -i '5{h;d};8G' chain.kiln", "", 0, {"definitions: unchanged"});
  shell.check("sed -i s/peaks/tops/ chain.kiln", "", 0, {"`peaks` is renamed `tops`"});
  shell.check(R"(sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' chain.lock)", "", 0, {"height: unchanged"});
}

TEST_CASE("The committed lock of version 1 keeps passing") {
  const Shell shell;
  const std::string sample = "'" + source_folder() + "/tests/pipeline/version-1'";
  const std::string check =
      "texkiln check " + sample + ".kiln --window -2,3,9,4 --dither --lock " + sample + ".lock";
  expect(shell, check, 0,
         {"canvas: unchanged", "definitions: unchanged", "height: unchanged", "mask: unchanged"});
  expect(shell, check + " --set relief=2", 1, {"height: its values changed", "mask: unchanged"});
}

TEST_CASE("A lock spells and hashes constants as version 1 did") {
  const Shell shell;
  shell.write(
      "one.lock",
      "texkiln-lock 1\n"
      "canvas extent=1\n"
      "canvas grid=center\n"
      "canvas origin=0,0,0,0\n"
      "canvas seed=0\n"
      "canvas size=4x2\n"
      "canvas wrap=none\n"
      "value seed 18446744073709551615\n"
      "value tiny 1e-09\n"
      "value tint de052dedcef6e0a78f4779719077a810\n"
      "value mixed f530c851e330cba03c6f64ba7192cef8\n"
      "output height 28e5dd607a6791b19623260272c823ac bits=16 format=png range=-1..1 type=number\n"
      "output color b13c96c69eee503b81a1013e96588c01 bits=8 format=png type=color\n"
      "end\n");
  shell.write("one.kiln",
              "canvas size=4x2\nseed = 18446744073709551615\ntiny = 1e-9\ntint = \"#80ff00\"\n"
              "mixed = [1, \"a\", 0..2, v]\nout height = u - v\nout color = rgb(u, v, 1)\n");
  expect(shell, "texkiln check one.kiln --lock new.lock --update && diff one.lock new.lock >&2", 0);
}

TEST_CASE("A failed lock names the cause") {
  const Locked shell;
  shell.check("", "--set relief=8 --junit j.xml", 1,
              {"chain.kiln:3:7: `relief` is the first definition that changed, from 9 to 8"});
  CHECK_THAT(shell.read("j.xml"), has("definition_changed") && has("pixels_differ"));
  shell.check("", "--size 8 --seed 2", 1, {"seed was 0 and is 2, size was 16x16 and is 8x8"});
  for (const char* flag :
       {"--samples 2", "--window 0,0,4,4", "--extent 2", "--grid vertex", "--origin 0,1"}) {
    shell.check("", flag, 1, {"the canvas changed"});
  }
  for (const char* flag : {"--range 0..9", "--range auto", "--bits 8", "--format exr", "--dither",
                           "--mips", "--tiles 2x2", "--for godot"}) {
    shell.check("", flag, 1, {"its values are the same, but"});
  }
  shell.check("", "--tolerance 1", 2, {"needs --golden"});
  shell.check("", "--lock none.lock", 1, {"missing file"});
  shell.check("", "--lock lib.kiln --update", 2, {"an input"});

  // Each of these edits stays, and lies further upstream than the last.
  shell.check("sed -i s/0.5/0.4/ chain.kiln", "", 1, {":8:1: `spare` is", "height: unchanged"});
  shell.check("sed -i s/simplex/perlin/ chain.kiln", "", 1, {"chain.kiln:7:1: `push` is"});
  shell.check("sed -i s/2/3/ lib.kiln", "", 1, {"lib.kiln:1:1: `cells` is the first"});
  shell.check("sed -i 's/out height/out z/' chain.kiln", "", 1, {"no longer", "not in the lock"});
}

TEST_CASE("A damaged or newer lock is refused by name") {
  const auto [edit, message] =
      GENERATE(table<std::string, std::string>({{"$d", "stops before its `end`"},
                                                {"10s/.$/z/", "damaged at line 10"},
                                                {"10p", "listed twice"},
                                                {"9i<<<<<<< HEAD", "merge conflict"},
                                                {"$a value a 1", "after its `end`"},
                                                {"1d", "is not a lock file"},
                                                {"1s/1/2/", "has version 2"}}));
  const Locked shell;
  shell.check("sed -i '" + edit + "' chain.lock", "", 2, {"chain.lock", message});
  const bool is_kept = message == "has version 2" || message == "is not a lock file";
  const std::string before = shell.read("chain.lock");
  shell.check("", "--update", is_kept ? 2 : 0, {is_kept ? message : "written"});
  CHECK((shell.read("chain.lock") == before) == is_kept);
}

TEST_CASE("--update replaces an empty file with a lock, but no file of another kind") {
  const Shell shell;
  const std::string update = "texkiln check -e u --size 4 --update --lock ";
  expect(shell, "touch new; " + update + "new", 0, {"written"});
  expect(shell, "texkiln bake -e u --size 4 -o a.png; cp a.png b.png; " + update + "a.png", 2,
         {"a.png"});
  CHECK(shell.read("a.png") == shell.read("b.png"));
  expect(shell, update + ".", 2, {"the name of a file"});
}

TEST_CASE("A built-in library's definitions stay out of a lock") {
  const Shell shell;
  expect(shell,
         "texkiln check -e 'use \"terrain\"; height = u; height * 2' --size 4 --lock l --update",
         0);
  CHECK(shell.output_of("grep -v canvas l | cut -d ' ' -f 1,2") ==
        "texkiln-lock 1\nvalue height\noutput height\nend\n");
}

}  // namespace texkiln::test
