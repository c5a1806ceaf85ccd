// Checks a table of pixel hashes on every SIMD target that this CPU has.
//
//   pixel_hashes TABLE          fails on any difference, and on a node or preset that has no row
//   pixel_hashes TABLE SIMD     checks the rows that are there on one target, which it must have
//   pixel_hashes TABLE --add    appends the missing rows; it never changes one that is there
//
// A row is "PIXELS BYTES CANVAS TEXT": the two hashes of image_hashes.h over every output, a key of
// kCanvases, and an expression or @ and the name of a preset.
#include <fmt/core.h>

#include <fstream>
#include <map>

#include "api/baker.h"
#include "api/built_in_files.h"
#include "api/source.h"
#include "base/number.h"
#include "image_hashes.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

struct Setting {
  std::map<std::string, std::string> canvas;
  std::optional<Rect> window;
  int samples = 1;
};

const std::map<std::string, Setting, std::less<>> kCanvases = {
    {"plain", {{{"size", "67x45"}}}},
    {"wrapped", {{{"size", "49x37"}, {"wrap", "xy"}, {"grid", "vertex"}, {"seed", "7"}}, {}, 2}},
    {"far",
     {{{"size", "512"}, {"seed", "18446744073709551615"}}, Rect{-128'000'000'017, 99'999, 41, 23}}},
    {"volume", {{{"size", "19x11x5"}, {"wrap", "xyz"}, {"origin", "0.1,0.2,0.3,0.4"}}}},
    // For presets, which keep their own settings. With one seed, the two share their erosion.
    {"small", {{{"size", "49"}}}},
    {"detail", {{}, Rect{61, 83, 53, 29}}},
};

/// Stands in for any file.
LoadedImage made_up_image(const ImageRequest& /*request*/) {
  Plane plane(23, 17);
  for (std::size_t i = 0; i < plane.values.size(); ++i) {
    plane.values[i] = static_cast<float>(unit_interval(mix_bits(i)));
  }
  return {{plane}, true};
}

class Hasher {
 public:
  std::string hash(std::string_view canvas, std::string_view text, Simd simd) {
    const Setting& setting = kCanvases.at(std::string(canvas));
    Source source(made_up_image);
    text.starts_with('@') ? source.load_built_in(text.substr(1)) : source.load_text(text, "<row>");
    for (const auto& [key, value] : setting.canvas) source.set_canvas(key, value);
    // A preset is eroded once for all targets, since that is slow and has no SIMD code.
    std::map<std::string, std::optional<Plane>> own_stages;
    auto& stages = text.starts_with('@') ? preset_stages_ : own_stages;
    const StageStore store{
        [&](const Digest& key) { return stages[key.hex()]; },
        [&](const Digest& key, const Plane& plane) { stages[key.hex()] = plane; }};
    Baker baker(source.graph(), {.threads = 2, .simd = simd, .store = store},
                {.samples = setting.samples});
    std::vector<const Graph::Output*> outputs;
    for (const Graph::Output& output : source.graph().outputs) outputs.push_back(&output);
    ImageHashes hashes;
    for (const Image& image : baker.bake(outputs, setting.window)) hashes.add(image, simd);
    return hashes.pixels.hex().substr(0, 16) + " " + hashes.bytes.hex().substr(0, 8);
  }

 private:
  std::map<std::string, std::optional<Plane>> preset_stages_;
};

/// Paths through the kernels that no example takes.
constexpr std::array kMoreExpressions = {
    "value(dims=1) + value(dims=4, interp=\"cosine\") + value(interp=\"linear\")",
    "perlin(dims=1) + perlin(dims=3, interp=\"smoothstep\") + perlin(dims=4)",
    "perlin(derivative=\"x\") + simplex(dims=3, derivative=\"z\") + simplex(derivative=\"y\")",
    "simplex(freq=30) + simplex(gradients=\"grid8\") + simplex(dims=3) + smooth_simplex(dims=3)",
    "simplex(dims=4) + improved_perlin(seed=3)",
    "worley(freq=2) + worley(dims=3, feature=\"f2-f1\", metric=\"manhattan\") + "
    "worley(feature=\"f4\")",
    "worley(feature=\"edge\", metric=\"manhattan\") + worley(dims=3, feature=\"edge\", "
    "metric=\"chebyshev\")",
    "worley(freq=1, feature=\"edge\") + worley(freq=30, feature=\"edge\") + worley(freq=2, dims=3, "
    "feature=\"edge\")",
    "warp(fbm(perlin()) + value(dims=3) + simplex() + worley() + white(), by=perlin(), amount=0.3)",
    "ridged(worley(), octaves=9) + multifractal(abs(perlin()), octaves=9, gain=0.5 + perlin() / 4)",
    "warp(normal(blur(white(), 0.3) + ao(perlin(), 0.4)), by=perlin(), amount=0.2)",
    "sin(1) + cos(2) * exp(0.3) - log(5) / atan2(1, 3) + 2 ^ 0.3 * perlin()",
};

/// "CANVAS TEXT" for every row that the table should have, if the graph can be baked there.
std::vector<std::pair<std::string, std::string>> wanted_rows() {
  std::vector<std::string> expressions(kMoreExpressions.begin(), kMoreExpressions.end());
  for (const Node& node : built_in_nodes().nodes()) expressions.emplace_back(node.example);
  std::vector<std::pair<std::string, std::string>> rows;
  for (const std::string& text : expressions) {
    for (const char* canvas : {"plain", "wrapped", "far", "volume"})
      rows.emplace_back(canvas, text);
  }
  for (const BuiltInFile& file : built_in_files()) {
    for (const char* canvas : {"small", "detail"}) {
      if (!file.is_library) rows.emplace_back(canvas, fmt::format("@{}", file.name));
    }
  }
  return rows;
}

int run(const std::string& table, std::string_view mode) {
  const bool add = mode == "--add";
  std::vector<Simd> targets = supported_simd();
  if (!mode.empty()) targets = add ? std::vector<Simd>() : std::vector{choose_simd(mode)};

  std::map<std::pair<std::string, std::string>, std::string> expected;
  std::ifstream in(table);
  for (std::string line; std::getline(in, line);) {
    if (line.empty() || line[0] == '#') continue;
    const std::vector<std::string_view> words = split(line, " ");
    expected[{words.at(3).data(), std::string(words[2])}] =
        fmt::format("{} {}", words[0], words[1]);
  }

  int passed = 0;
  int failed = 0;
  Hasher hasher;
  for (const auto& [canvas, text] : wanted_rows()) {
    if (expected.contains({text, canvas}) || !(add || mode.empty())) continue;
    try {
      const std::string row =
          fmt::format("{} {} {}\n", hasher.hash(canvas, text, choose_simd()), canvas, text);
      if (add) std::ofstream(table, std::ios::app) << row;
      if (!add) fmt::print("missing from the table: {}", row);
      failed += add ? 0 : 1;
    } catch (const Error&) {
      // Not every example tiles, or works on a volume, but all work on these.
      if (canvas == "plain" || text.starts_with('@')) throw;
    }
  }
  for (const Simd simd : targets) {
    for (const auto& [row, hash] : expected) {
      const std::string found = hasher.hash(row.second, row.first, simd);
      ++(found == hash ? passed : failed);
      if (found != hash)
        fmt::print("{} gives {}, not {}: {} {}\n", name_of(simd), found, hash, row.second,
                   row.first);
    }
    fmt::print("checked {}\n", name_of(simd));
  }
  fmt::print("{} passed, {} failed\n", passed, failed);
  return failed == 0 && (add || passed > 0) ? 0 : 1;
}

}  // namespace
}  // namespace texkiln

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: pixel_hashes TABLE [SIMD|--add]");
  return texkiln::run(argv[1], argc > 2 ? argv[2] : "");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
