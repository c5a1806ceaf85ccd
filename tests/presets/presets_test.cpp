// What every built-in preset promises.
#include <cmath>

#include "api/built_in_files.h"
#include "api/source.h"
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

/// The mean step from each pixel of a column to its right-hand neighbour.
double step_at(const Image& image, int x) {
  double total = 0;
  for (int y = 0; y < image.height; ++y) total += std::abs(image.at(x + 1, y) - image.at(x, y));
  return total / image.height;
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

TEST_CASE("materials repeat exactly, and marble has no seam") {
  for (const std::string& name : preset_names()) {
    Source source;
    source.load_built_in(name);
    if (!source.graph().canvas.wrap[0] || source.graph().canvas.depth > 1) continue;
    INFO(name);
    Preset preset = Preset::built_in(name);
    preset.set_canvas("size", "64");
    CHECK(same_bits(preset.bake(), preset.bake({}, {.window = Rect{128, -64, 64, 64}})));
  }
  for (const char* wrap : {"xy", "none"}) {
    Preset marble = Preset::built_in("marble");
    const Image across = marble.set_canvas("wrap", wrap).bake({}, {.window = Rect{-2, 0, 4, 1024}});
    CHECK(step_at(across, 1) < step_at(across, 0) + step_at(across, 2));
    const Image down = marble.bake({}, {.window = Rect{0, -2, 1024, 4}});
    Image turned{down.type, 4, 1024, 1, 1};
    for (int i = 0; i < 4 * 1024; ++i) turned.samples.push_back(down.at(i / 4, i % 4));
    CHECK(step_at(turned, 1) < step_at(turned, 0) + step_at(turned, 2));
  }
}

TEST_CASE("adjoining cuts of a solid meet") {
  for (const char* name : {"solid_marble", "solid_wood"}) {
    INFO(name);
    Preset preset = Preset::built_in(name);
    preset.set_canvas("size", "65").set_canvas("grid", "vertex");
    const Image front = preset.bake();
    const Image side = preset.set("turn", "90").bake();
    CHECK(same_bits(crop(front, {64, 0, 1, 65}), crop(side, {0, 0, 1, 65})));
    CHECK_FALSE(same_bits(front, side));
  }
}

TEST_CASE("the library gives a preset's warnings") {
  CHECK(Preset::from_text("param k = 2; u * k").warnings().empty());
  const auto warnings = Preset::from_text("param spare = 2; u").warnings();
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].find("`spare`") != std::string::npos);
}

}  // namespace texkiln::test
