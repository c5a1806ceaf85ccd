#include "hasher.h"

#include <map>

#include "bake/baker.h"
#include "bake/point_set.h"
#include "bake/source.h"
#include "bake/stage_cache.h"
#include "base/number.h"
#include "image_hashes.h"

namespace texkiln {
namespace {

struct Setting {
  std::map<std::string, std::string> canvas;
  std::optional<Rect> window;
  int samples = 1;
  void (ImageHashes::*add)(const Image&, Simd) = &ImageHashes::add;
};

const std::map<std::string, Setting> kCanvases = {
    {"plain", {{{"size", "67x45"}}}},
    {"wrapped", {{{"size", "49x37"}, {"wrap", "xy"}, {"grid", "vertex"}, {"seed", "7"}}, {}, 2}},
    {"far",
     {{{"size", "512"}, {"seed", "18446744073709551615"}}, Rect{-128'000'000'017, 99'999, 41, 23}}},
    {"volume", {{{"size", "19x11x5"}, {"wrap", "xyz"}, {"origin", "0.1,0.2,0.3,0.4"}}}},
    // For sparse and fine patterns, which miss a small window and fade out on a small canvas.
    {"strip", {{}, Rect{0, 300, 600, 40}}},
    // For presets, which keep their own settings. With one seed, the two share their erosion.
    {"small", {{{"size", "49"}}}},
    {"detail", {{}, Rect{61, 83, 53, 29}}},
    // Surfaces. The model is made_up_mesh.
    {"equirect", {{{"projection", "equirect"}, {"size", "54x27"}, {"origin", "0.1,0.2,0.3"}}}},
    {"cube", {{{"projection", "cube"}, {"size", "17"}}, {}, 2}},
    {"model", {{{"mesh", "model"}, {"size", "67x45"}, {"padding", "3"}}}},
    // For what is made from the pixels, in place of the pixels.
    {"blocks", {{{"size", "1024"}}, Rect{301, 402, 131, 70}, 1, &ImageHashes::add_blocks}},
    {"mesh", {{{"size", "97x65"}}, {}, 1, &ImageHashes::add_triangles}},
};

/// Stands in for any file. A name that starts with 2, 3 or 4 has that many channels.
LoadedImage made_up_image(const ImageRequest& request) {
  const char first = request.path.filename().string().at(0);
  std::vector<Plane> channels(first >= '2' && first <= '4' ? first - '0' : 1, Plane(23, 17));
  std::uint64_t count = 0;
  for (Plane& plane : channels) {
    for (float& value : plane.values) value = static_cast<float>(unit_interval(mix_bits(count++)));
  }
  return {channels, true};
}

/// Three crumpled sheets: one with normals of its own, one that is mirrored and has none, and one
/// with flat faces that overlaps the second and passes the picture's edge.
LoadedMesh made_up_mesh(const MeshRequest& /*request*/,
                        std::set<std::filesystem::path>& /*opened*/) {
  using Corner = LoadedMesh::Corner;
  std::uint64_t count = 0;
  const auto jitter = [&] { return unit_interval(mix_bits(count++)) - 0.5; };
  LoadedMesh mesh;
  for (int vertex = 0; vertex < 3 * 25; ++vertex) {
    const int sheet = vertex / 25;
    const int row = vertex / 5 % 5;
    const int column = vertex % 5;
    const std::array at = {0.2 * column, 0.2 * row, 0.2 * jitter()};
    mesh.positions.push_back({at[sheet], at[(sheet + 1) % 3], at[(sheet + 2) % 3]});
    mesh.normals.push_back(narrowed(unit(Triple{jitter(), jitter(), 1})));
    const double u =
        std::array{0.1 + 0.08 * column, 0.9 - 0.09 * column, 0.8 + 0.06 * column}[sheet];
    mesh.uvs.push_back({static_cast<float>(u + 0.02 * jitter()),
                        static_cast<float>(0.9 - 0.6 * row / (3 + sheet))});
    if (row == 0 || column == 0) continue;
    const auto corner = [&](int back) {
      return Corner{vertex - back, vertex - back,
                    std::array{vertex - back, Corner::kSmooth, Corner::kFlat}[sheet]};
    };
    mesh.triangles.push_back({corner(6), corner(5), corner(0)});
    mesh.triangles.push_back({corner(6), corner(0), corner(1)});
  }
  return mesh;
}

void load(Source& source, std::string_view text) {
  if (!text.starts_with('@')) return source.load_text(text, "<row>");
  const std::vector<std::string_view> words = split(text.substr(1), " ");
  source.load_built_in(words[0]);
  for (const std::string_view setting : std::span(words).subspan(1)) {
    const std::size_t equals = setting.find('=');
    source.set_param(setting.substr(0, equals), setting.substr(equals + 1));
  }
}

void add_points(PointSet points, Digest& digest) {
  points.bake([&](const PointRows& rows) {
    for (const auto& [x, y] : rows.places) digest.add(x, y);
    for (const float field : rows.fields) digest.add(double{field});
  });
}

}  // namespace

Hashes Hasher::hash(const Row& row, Simd simd) {
  const Setting& setting = kCanvases.at(row.canvas);
  Source source(made_up_image, made_up_mesh);
  load(source, row.text);
  for (const auto& [key, value] : setting.canvas) source.set_canvas(key, value);
  const RunOptions run{.threads = 2, .simd = std::string(name_of(simd))};
  KeptStages* const kept = row.text.starts_with('@') ? &preset_stages_ : nullptr;
  Baker baker(source.graph(), engine_options_with_cache(run, kept), {.samples = setting.samples});
  std::vector<const Graph::Output*> outputs;
  for (const Graph::Output& output : source.graph().outputs) outputs.push_back(&output);
  ImageHashes hashes;
  if (!outputs.empty()) {
    for (const Image& image : baker.bake(outputs, setting.window))
      (hashes.*setting.add)(image, simd);
  }
  for (const Graph::Output& points : source.graph().point_sets)
    add_points({baker, points, setting.window}, hashes.pixels);
  return {hashes.pixels.hex().substr(0, 16), hashes.bytes.hex().substr(0, 8)};
}

}  // namespace texkiln
