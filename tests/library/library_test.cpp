// The library reaches what the program does.
#include <sys/wait.h>
#include <unistd.h>

#include "support/bake.h"
#include "support/catch.h"
#include "support/shell.h"
#include "texkiln/texkiln.h"

namespace texkiln::test {
namespace {

TEST_CASE("for_engine writes the program's files, and leaves the preset as it was") {
  const std::string engine = GENERATE("unreal", "unity", "godot", "blender", "gltf");
  const std::string text = "out height = perlin(); out normal = normal(0.1 * height)";
  const Shell program;
  const Shell library;
  program.output_of("texkiln bake -e '" + text + "' --for " + engine + " -o ./");
  Preset preset = Preset::from_text(text);
  const Report report = preset.bake_files({.path = library.path(), .for_engine = engine});
  REQUIRE(library.files() == program.files());
  for (const std::string& name : program.files()) CHECK((library.read(name) == program.read(name)));
  CHECK(report.import_settings.size() == 1);
  // Two choose a size, Terrain3D cannot take this spacing, and glTF would double the slopes.
  CHECK(report.notes.size() == (engine == "blender" ? 0 : 1));
  CHECK(same_bits(preset.bake(), bake(text, {})));
}

TEST_CASE("what the caller has set wins over for_engine") {
  const TempFolder folder;
  Preset preset = Preset::from_text("out height = 0.1 * v; out normal = normal(height)");
  preset.set_canvas("size", "64");
  const auto green = [&](FileOptions files) {
    files.path = folder / "n.r8";
    files.outputs = {"normal"};
    preset.bake_files(files);
    return static_cast<unsigned char>(folder.read("n.r8")[1]);
  };
  CHECK(green({.for_engine = "unreal"}) < 128);
  CHECK(green({.for_engine = "unreal", .green_up = true}) > 128);
  CHECK_THAT(error_from([&] { green({.for_engine = "unity"}); }), has("--size 65"));
  CHECK_THAT(error_from([&] { green({.for_engine = "Unreal"}); }), has("unreal, unity"));
}

TEST_CASE("params are listed with what they allow") {
  Preset preset = Preset::from_text(
      "param k = 2 in 1..4  # Cells\nparam m = \"f1\" in [\"f1\", \"id\"]\nworley(freq=k, "
      "feature=m)");
  const std::vector<ParamInfo> params = preset.set("k", "3").params();
  REQUIRE(params.size() == 2);
  CHECK(std::tie(params[0].name, params[0].description, params[0].value) ==
        std::tuple("k", "Cells", "3"));
  CHECK(params[0].range == std::array{1.0, 4.0});
  REQUIRE(params[1].choices.size() == 2);
  CHECK(preset.set("m", params[1].choices[1]).params()[1].value == "\"id\"");
}

TEST_CASE("sample takes missing coordinates from the origin, and refuses what is not finite") {
  Preset preset =
      Preset::from_text("canvas origin=0,0,7,9; out p = pack(x, y, z, w); out r = sqrt(x)");
  const std::vector<SamplePoint> points = {{1, 2}, {-3, 4, 5, 6}};
  CHECK(preset.sample(points) == std::vector<float>{1, 2, 7, 9, -3, 4, 5, 6});
  CHECK_THAT(error_from([&] { (void)preset.sample(points, "r"); }), has("-3,4,5,6 is NaN"));
}

TEST_CASE("a preset keeps its stages between bakes, until their input changes") {
  const std::string text =
      "canvas size=16; param k = 2; param gain = 1\n"
      "h = erode(perlin(freq=k), resolution=32); out height = gain * h; out normal = normal(h)";
  Preset preset = Preset::from_text(text);
  const auto erodes = [&](const char* output) {
    bool eroded = false;
    const auto watch = [&](std::string_view stage, double) { eroded |= stage == "erode"; };
    (void)preset.bake(output, {.progress = watch});
    return eroded;
  };
  CHECK(erodes("height"));
  CHECK_FALSE(erodes("normal"));
  preset.set("gain", "0.5");
  CHECK_FALSE(erodes("height"));
  preset.set("k", "3");
  CHECK(erodes("height"));
  CHECK(same_bits(preset.bake(), Preset::from_text(text).set("gain", "0.5").set("k", "3").bake()));

  const Shell cache;
  (void)preset.bake({}, {.cache = cache.path()});
  CHECK(cache.files().size() == 1);
}

TEST_CASE("a child process bakes after its parent has") {
  const auto on_threads = [] { return bake("fbm(perlin())", {{"size", "256"}}, {.threads = 4}); };
  const Image before = on_threads();
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(same_bits(on_threads(), before) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
  CHECK(same_bits(on_threads(), before));
}

}  // namespace
}  // namespace texkiln::test
