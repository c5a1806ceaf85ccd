// What every built-in preset promises.
#include <cmath>

#include "bake/built_in_files.h"
#include "bake/source.h"
#include "support/bake.h"
#include "support/catch.h"
#include "support/temp_folder.h"
#include "texkiln/texkiln.h"

namespace texkiln::test {
namespace {

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const BuiltInFile& file : built_in_files()) {
    if (!file.is_library) names.emplace_back(file.name);
  }
  return names;
}

/// The mean step from each pixel of a column to its right-hand neighbour, over all channels.
double step_at(const Image& image, int x) {
  double total = 0;
  for (int y = 0; y < image.height; ++y) {
    for (int c = 0; c < image.channels; ++c) {
      total += std::abs(image.at(x + 1, y, c) - image.at(x, y, c));
    }
  }
  return total / image.height;
}

Image transposed(const Image& image) {
  Image turned{image.type, image.height, image.width, 1, image.channels};
  for (int x = 0; x < image.width; ++x) {
    for (int y = 0; y < image.height; ++y) {
      for (int c = 0; c < image.channels; ++c) turned.samples.push_back(image.at(x, y, c));
    }
  }
  return turned;
}

}  // namespace

TEST_CASE("presets are described, and none warns") {
  const TempFolder folder;
  for (const std::string& name : preset_names()) {
    INFO(name);
    Source source;
    source.load_built_in(name);
    CHECK_FALSE(source.module().description.empty());
    for (const Graph::Param& param : source.graph().params) {
      INFO(param.name);
      CHECK_FALSE(param.description.empty());
      CHECK((param.allowed != nullptr || param.value->kind != Expr::Kind::number));
    }
    // A terrain is eroded anew for each seed, which takes a while.
    const bool is_terrain = source.graph().outputs[0].name == "height";
    Preset preset = Preset::built_in(name);
    preset.set_canvas("size", source.graph().canvas.depth > 1 ? "16x16x4" : "33");
    const std::uint64_t last = UINT64_MAX;
    const Report report = preset.bake_files(
        {.path = folder.path(), .format = "r16", .seeds = {{last - (is_terrain ? 0 : 7), last}}});
    CAPTURE(report.warnings);
    CHECK(report.warnings.empty());
  }
}

TEST_CASE("every output of a material repeats exactly") {
  for (const std::string& name : preset_names()) {
    Source source;
    source.load_built_in(name);
    if (!source.graph().canvas.wrap[0]) continue;
    Preset preset = Preset::built_in(name);
    preset.set_canvas("size", source.graph().canvas.depth > 1 ? "64x64x4" : "64");
    for (const OutputInfo& output : preset.outputs()) {
      CAPTURE(name, output.name);
      CHECK(same_bits(preset.bake(output.name),
                      preset.bake(output.name, {.window = Rect{128, -64, 64, 64}})));
    }
  }
}

TEST_CASE("no output of marble has a seam") {
  for (const char* wrap : {"xy", "none"}) {
    Preset marble = Preset::built_in("marble");
    for (const OutputInfo& output : marble.set_canvas("wrap", wrap).outputs()) {
      CAPTURE(wrap, output.name);
      const Image across = marble.bake(output.name, {.window = Rect{-2, 0, 4, 1024}});
      const Image down = transposed(marble.bake(output.name, {.window = Rect{0, -2, 1024, 4}}));
      CHECK(step_at(across, 1) < step_at(across, 0) + step_at(across, 2));
      CHECK(step_at(down, 1) < step_at(down, 0) + step_at(down, 2));
    }
  }
}

TEST_CASE("adjoining cuts of a solid meet") {
  for (const char* name : {"solid_marble", "solid_wood"}) {
    Preset preset = Preset::built_in(name);
    preset.set_canvas("size", "65").set_canvas("grid", "vertex");
    for (const OutputInfo& output : preset.outputs()) {
      // A normal belongs to its own cut.
      if (output.type == PixelType::normal) continue;
      CAPTURE(name, output.name);
      const Image front = preset.set("turn", "0").bake(output.name);
      const Image side = preset.set("turn", "90").bake(output.name);
      CHECK(same_bits(crop(front, {64, 0, 1, 65}), crop(side, {0, 0, 1, 65})));
      CHECK_FALSE(same_bits(front, side));
    }
  }
}

TEST_CASE("the library gives a preset's warnings") {
  CHECK(Preset::from_text("param k = 2; u * k").warnings().empty());
  const auto warnings = Preset::from_text("param spare = 2; u").warnings();
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].find("`spare`") != std::string::npos);
}

}  // namespace texkiln::test
