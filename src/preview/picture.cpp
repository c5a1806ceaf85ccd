#include "preview/picture.h"

#include "base/exact_math.h"
#include "platform/memory.h"
#include "platform/parallel.h"

namespace texkiln::preview {

Vec3 srgb(std::uint32_t hex) {
  const auto channel = [&](int shift) {
    return static_cast<float>(exact::srgb_to_linear((hex >> shift & 0xffU) / 255.));
  };
  return {channel(16), channel(8), channel(0)};
}

// The shoulder of the Khronos PBR Neutral tone mapper, which keeps hues.
Vec3 roll_off(Vec3 color) {
  constexpr float kStart = 0.76F;
  constexpr float kRoom = 1 - kStart;
  const float peak = std::max({color.x, color.y, color.z});
  if (peak <= kStart) return color;
  const float rolled = 1 - kRoom * kRoom / (peak + kRoom - kStart);
  return mix(grey(rolled), (rolled / peak) * color, 1 / (0.15F * (peak - rolled) + 1));
}

Image blank_picture(int width, int height, Vec3 color) {
  require_memory(3. * sizeof(float) * width * height, "the preview");
  Image picture{PixelType::color, width, height, 1, 3};
  picture.samples.resize(picture.index(0, height));
  for (std::size_t i = 0; i < picture.samples.size(); i += 3) {
    picture.samples[i] = color.x;
    picture.samples[i + 1] = color.y;
    picture.samples[i + 2] = color.z;
  }
  return picture;
}

Image paint(int width, int height, int threads, const std::function<Vec3(int x, int y)>& color_at) {
  Image picture = blank_picture(width, height, {});
  parallel_for(height, threads, [&](std::int64_t row, int /*thread*/) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < width; ++x) cover(picture, x, y, saturate(color_at(x, y)));
  });
  return picture;
}

void cover(Image& picture, int x, int y, Vec3 color, float coverage) {
  if (x < 0 || y < 0 || x >= picture.width || y >= picture.height) return;
  const Vec3 mixed = (1 - coverage) * pixel(picture, x, y) + coverage * color;
  float* samples = &picture.samples[picture.index(x, y)];
  samples[0] = mixed.x;
  samples[1] = mixed.y;
  samples[2] = mixed.z;
}

}  // namespace texkiln::preview
