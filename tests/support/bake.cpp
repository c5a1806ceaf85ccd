#include "support/bake.h"

#include <cstring>

#include "bake/baker.h"
#include "bake/source.h"
#include "engine/interpreter.h"
#include "formats/read/load_image.h"
#include "texkiln/texkiln.h"

namespace texkiln::test {

Image bake(std::string_view text, const Settings& canvas, const RunOptions& run) {
  Preset preset = Preset::from_text(text);
  for (const auto& [key, value] : canvas) preset.set_canvas(key, value);
  return preset.bake({}, run);
}

std::vector<float> sample(std::string_view text, const std::vector<Point>& points,
                          const Settings& canvas) {
  Source source(load_image);
  source.load_text(text, "<text>");
  for (const auto& [key, value] : canvas) source.set_canvas(key, value);
  const EngineOptions options = engine_options({});
  Baker baker(source.graph(), options, {.points = true});
  const Tape tape = make_tape(baker.lower(find_output(source.graph(), "")).channels);
  StageResults planes(options.simd);
  Interpreter interpreter(tape, {}, 1, 1, planes, options.simd);
  std::vector<float> values;
  for (const Point& point : points) {
    for (const View channel : interpreter.run_at(point)) values.push_back(*channel.origin);
  }
  return values;
}

bool same_bits(const Image& a, const Image& b) {
  return a.width == b.width && a.height == b.height && a.samples.size() == b.samples.size() &&
         std::memcmp(a.samples.data(), b.samples.data(), a.samples.size() * sizeof(float)) == 0;
}

Image crop(const Image& image, const Rect& rect) {
  Image part{image.type, rect.width, rect.height, image.depth, image.channels};
  for (int z = 0; z < image.depth; ++z) {
    for (int y = 0; y < rect.height; ++y) {
      const float* row =
          &image.samples[image.index(static_cast<int>(rect.x), static_cast<int>(rect.y) + y, z)];
      part.samples.insert(part.samples.end(), row, row + rect.width * image.channels);
    }
  }
  return part;
}

}  // namespace texkiln::test
