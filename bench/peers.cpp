#include "peers.h"

#include <libnoise/noise.h>
#include <png.h>
#include <stb_perlin.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

namespace texkiln::bench {
namespace {

constexpr int kOctaves = 8;

/// The rows that are built from a 3D fractal and a single octave of its noise.
template <class Fractal, class Octave>
PointNoise compose(std::string_view work, Fractal fractal, Octave octave) {
  constexpr float kPush = 0.4F;
  if (work == "perlin") return [=](float x, float y) { return fractal(x, y, 0.0F); };
  if (work == "perlin3d") return [=](float x, float y) { return fractal(x, y, 0.37F); };
  if (work == "warp2") {
    return [=](float x, float y) {
      return fractal(x + kPush * fractal(x, y, 10.0F), y + kPush * fractal(x, y, 20.0F), 0.0F);
    };
  }
  if (work != "warp1") return {};
  return [=](float x, float y) {
    return fractal(x + kPush * octave(x, y, 10.0F), y + kPush * octave(x, y, 20.0F), 0.0F);
  };
}

}  // namespace

PointNoise stb_noise(std::string_view work) {
  if (work == "seamless") {
    return [](float x, float y) {
      float sum = 0;
      for (int k = 0; k < kOctaves; ++k) {
        const auto scale = static_cast<float>(1 << k);
        sum += stb_perlin_noise3(x * scale, y * scale, 0, 4 << k, 4 << k, 0) / scale;
      }
      return sum;
    };
  }
  return compose(
      work,
      [](float x, float y, float z) { return stb_perlin_fbm_noise3(x, y, z, 2, 0.5F, kOctaves); },
      [](float x, float y, float z) { return stb_perlin_noise3(x, y, z, 0, 0, 0); });
}

PointNoise libnoise_noise(std::string_view work) {
  if (work == "worley") {
    const auto cells = std::make_shared<noise::module::Voronoi>();
    cells->EnableDistance();
    return [cells](float x, float y) { return static_cast<float>(cells->GetValue(x, y, 0)); };
  }
  const auto perlin = [](int octaves) {
    const auto module = std::make_shared<noise::module::Perlin>();
    module->SetOctaveCount(octaves);
    return [module](float x, float y, float z) {
      return static_cast<float>(module->GetValue(x, y, z));
    };
  };
  return compose(work, perlin(kOctaves), perlin(1));
}

void write_with_libpng(std::span<const float> heights, int size,
                       const std::filesystem::path& path) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) throw std::runtime_error("cannot write " + path.string());
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file);
  png_set_IHDR(png, info, size, size, 16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  std::vector<png_byte> row(2 * size);
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const auto level = static_cast<int>(heights[y * size + x] * 32767.5 + 32768);
      png_save_uint_16(&row[2 * x], level);
    }
    png_write_row(png, row.data());
  }
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  std::fclose(file);
}

}  // namespace texkiln::bench
