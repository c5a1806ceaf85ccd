#include "raster/mipmap.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "raster/resample.h"
#include "raster/terrain_grid.h"

namespace texkiln {
namespace {

using Pixel = std::array<double, 4>;

/// The weighted sum of the pixels under a filter.
struct Sum {
  Pixel plain{};
  Pixel by_alpha{};

  void add(const float* pixel, int channels, bool has_alpha, double weight) {
    for (int c = 0; c < channels; ++c) plain[c] += weight * pixel[c];
    if (!has_alpha) return;
    const double cover = weight * std::max(pixel[3], 0.0F);
    for (int c = 0; c < 3; ++c) by_alpha[c] += cover * pixel[c];
    by_alpha[3] += cover;
  }

  [[nodiscard]] Pixel result(PixelType type) const {
    if (type == PixelType::normal) {
      const double length =
          std::sqrt(plain[0] * plain[0] + plain[1] * plain[1] + plain[2] * plain[2]);
      if (length == 0) return {0, 0, 1, plain[3]};
      return {plain[0] / length, plain[1] / length, plain[2] / length, plain[3]};
    }
    // Wholly clear pixels keep their plain mean, so that a GPU's filter meets no black fringe.
    const double cover = by_alpha[3];
    if (cover == 0) return plain;
    return {by_alpha[0] / cover, by_alpha[1] / cover, by_alpha[2] / cover, plain[3]};
  }
};

}  // namespace

int mip_count(int width, int height, int depth) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max({width, height, depth}))));
}

Image next_mip(const Image& image, std::array<bool, 3> wrap, int threads) {
  const DefaultArithmetic arithmetic;
  const auto half = [](int size) { return std::max(1, size / 2); };
  Image next{image.type, half(image.width), half(image.height), half(image.depth), image.channels};
  next.samples.resize(next.index(0, 0, next.depth));
  const AxisFilter columns = shrinking_filter(image.width, next.width, wrap[0]);
  const AxisFilter rows = shrinking_filter(image.height, next.height, wrap[1]);
  const AxisFilter slices = shrinking_filter(image.depth, next.depth, wrap[2]);
  const bool has_alpha = image.type == PixelType::color && image.channels == 4;

  for_each_row(next.width, next.height * next.depth, threads, [&](int line) {
    const int y = line % next.height;
    const int z = line / next.height;
    for (int x = 0; x < next.width; ++x) {
      Sum sum;
      for (const Tap& slice : slices[z]) {
        for (const Tap& row : rows[y]) {
          for (const Tap& column : columns[x]) {
            sum.add(&image.samples[image.index(column.cell, row.cell, slice.cell)], image.channels,
                    has_alpha, slice.weight * row.weight * column.weight);
          }
        }
      }
      const Pixel pixel = sum.result(image.type);
      for (int c = 0; c < next.channels; ++c) {
        next.samples[next.index(x, y, z) + c] = static_cast<float>(pixel[c]);
      }
    }
  });
  return next;
}

}  // namespace texkiln
