// Outputs without lighting, as an image viewer would show their files.
#include "base/error.h"
#include "base/exact_math.h"
#include "tools/preview/picture.h"
#include "tools/preview/views.h"

namespace texkiln::preview {
namespace {

/// The light that a screen gives for a stored sample from 0 to 1.
float as_shown(double stored) {
  return static_cast<float>(exact::srgb_to_linear(std::clamp(stored, 0., 1.)));
}

Vec3 color_of(const Map& map, const float* samples, int x, int y) {
  if (map.image.type == PixelType::normal) {
    return {as_shown(0.5 + 0.5 * samples[0]), as_shown(0.5 + 0.5 * samples[1]),
            as_shown(0.5 + 0.5 * samples[2])};
  }
  if (map.image.type != PixelType::color) {
    return grey(as_shown((samples[0] - map.low) / (map.high - map.low)));
  }
  const Vec3 color{samples[0], samples[1], samples[2]};
  if (map.image.channels < 4) return color;
  const Vec3 chequers = grey((x / 8 + y / 8) % 2 == 0 ? 0.13F : 0.25F);
  return mix(chequers, saturate(color), saturate(samples[3]));
}

}  // namespace

std::vector<Panel> draw_flat(const Subject& subject, int threads) {
  std::vector<Panel> panels;
  for (const Map& map : subject.maps) {
    const Image& image = map.image;
    const int parts = image.type == PixelType::data ? image.channels : 1;
    for (int part = 0; part < parts; ++part) {
      for (int slice = 0; slice < image.depth; ++slice) {
        std::string label = map.name;
        if (parts > 1) label += fmt::format(".{}", "rgba"[part]);
        if (image.depth > 1) label += fmt::format(" z={}", subject.slices[slice]);
        const auto color_at = [&](int x, int y) {
          return color_of(map, &image.samples[image.index(x, y, slice) + part], x, y);
        };
        panels.push_back({label, paint(image.width, image.height, threads, color_at)});
      }
    }
  }
  return panels;
}

}  // namespace texkiln::preview
