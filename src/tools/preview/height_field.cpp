#include "tools/preview/height_field.h"

#include <array>

namespace texkiln::preview {
namespace {

/// Nothing is drawn taller than this many pixels, so that squares of slopes stay finite.
constexpr double kTallest = 1e9;

struct Search {
  float dx = 0;  ///< A unit direction in pixels.
  float dy = 0;
  float least = 0;  ///< Slopes below this do not matter.
  float reach = 0;
  float growth = 0;  ///< Of the distance, from one step to the next.
};

/// The steepest slope from a point up to the ground in one direction.
float horizon(const HeightField& field, float x, float y, Search search) {
  const float here = field.at(x, y);
  float steepest = search.least;
  float distance = 1;
  while (distance <= search.reach && here + steepest * distance < field.top) {
    const float rise = field.at(x + distance * search.dx, y + distance * search.dy) - here;
    steepest = std::max(steepest, rise / distance);
    distance = std::max(distance + 1, distance * search.growth);
  }
  return steepest;
}

float longer_side(const Plane& plane) {
  return static_cast<float>(std::max(plane.width, plane.height));
}

/// In the image's units for each pixel.
double rms_slope(const Image& image) {
  double sum = 0;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const double here = image.at(x, y);
      const double across = here - image.at(std::max(x - 1, 0), y);
      const double down = here - image.at(x, std::max(y - 1, 0));
      sum += across * across + down * down;
    }
  }
  return std::sqrt(sum / image.width / image.height);
}

}  // namespace

Vec3 HeightField::normal(int x, int y) const {
  const auto column = static_cast<float>(x);
  const auto row = static_cast<float>(y);
  // A held edge leaves one step to measure over, not two.
  const float across = wraps_x || (x > 0 && x + 1 < heights.width) ? 2 : 1;
  const float down = wraps_y || (y > 0 && y + 1 < heights.height) ? 2 : 1;
  return unit({(at(column - 1, row) - at(column + 1, row)) / across,
               (at(column, row + 1) - at(column, row - 1)) / down, 1});
}

float HeightField::light_share(float x, float y, Vec3 light, float softness) const {
  const float level = std::sqrt(light.x * light.x + light.y * light.y);
  if (level < 0.01F) return light.z > 0 ? 1 : 0;
  const float slope = light.z / level;
  const Search search{light.x / level, -light.y / level, slope - softness, longer_side(heights) / 2,
                      1.1F};
  return 1 - smoothstep(slope - softness, slope + softness, horizon(*this, x, y, search));
}

float HeightField::sky_share(int x, int y) const {
  constexpr float kLong = 0.92388F;  // The cosine and sine of 22.5°.
  constexpr float kShort = 0.38268F;
  float sum = 0;
  for (auto [dx, dy] : {std::array{kLong, kShort}, std::array{kShort, kLong}}) {
    for (int quarter = 0; quarter < 4; ++quarter) {
      const float slope = horizon(*this, static_cast<float>(x), static_cast<float>(y),
                                  {dx, dy, 0, longer_side(heights) / 8, 2.2F});
      sum += 1 - slope / std::sqrt(1 + slope * slope);
      dy = -dy;
      std::swap(dx, dy);
    }
  }
  return sum / 8;
}

bool is_to_scale(const Subject& subject, const Map& height) {
  const bool default_range = (height.low == -1 || height.low == 0) && height.high == 1;
  return !default_range || subject.find("normal", PixelType::normal) != nullptr;
}

HeightField height_field(const Subject& subject, double usual_slope) {
  HeightField field{Plane(subject.width(), subject.height()), 0, subject.wraps_x, subject.wraps_y};
  const Map* map = subject.find("height");
  if (map == nullptr) return field;

  const std::vector<float>& samples = map->image.samples;
  const auto [least, greatest] = std::minmax_element(samples.begin(), samples.end());
  field.lowest = *least;
  field.scale = 1 / subject.x.pitch();
  if (*greatest > *least) {
    if (!is_to_scale(subject, *map)) field.scale = usual_slope / rms_slope(map->image);
    field.scale = std::min(field.scale, kTallest / (*greatest - field.lowest));
  }
  field.top = field.from_map_units(*greatest);
  for (std::size_t i = 0; i < field.heights.values.size(); ++i) {
    field.heights.values[i] = field.from_map_units(samples[i]);
  }
  return field;
}

}  // namespace texkiln::preview
