#include "support/bake.h"

#include <cstring>
#include <numeric>

#include "support/worst.h"
#include "texkiln/texkiln.h"

namespace texkiln::test {

Image bake(std::string_view text, const Settings& canvas, const RunOptions& run) {
  Preset preset = Preset::from_text(text);
  for (const auto& [key, value] : canvas) preset.set_canvas(key, value);
  return preset.bake({}, run);
}

std::vector<float> sample(std::string_view text, const std::vector<Point>& points,
                          const Settings& canvas) {
  Preset preset = Preset::from_text(text);
  for (const auto& [key, value] : canvas) preset.set_canvas(key, value);
  std::vector<SamplePoint> positions;
  positions.reserve(points.size());
  for (const auto& [x, y, z, w] : points) positions.push_back({x, y, z, w});
  return preset.sample(positions);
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

double error_of(const Image& image, const std::function<double(double x, double y)>& formula,
                int channel) {
  double worst = 0;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const double expected = formula((x + 0.5) / image.width, (y + 0.5) / image.width);
      worst = worse(worst, std::abs(image.at(x, y, channel) - expected));
    }
  }
  return worst;
}

double difference(const Image& a, const Image& b) {
  if (a.samples.size() != b.samples.size()) return std::numeric_limits<double>::infinity();
  return std::transform_reduce(a.samples.begin(), a.samples.end(), b.samples.begin(), 0.0, worse,
                               [](float p, float q) { return double{std::abs(p - q)}; });
}

}  // namespace texkiln::test
