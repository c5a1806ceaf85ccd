#include "raster/mipmap.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "raster/terrain_grid.h"

namespace texkiln {
namespace {

using Pixel = std::array<double, 4>;

int halved(int pixels) { return std::max(1, pixels / 2); }

/// The weighted sum of the pixels under a filter.
struct Sum {
  Pixel plain{};
  Pixel by_alpha{};

  template <int channels, bool has_alpha>
  void add(const float* pixel, double weight) {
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

/// A line that is read, with the product of its slice's weight and its row's.
struct SourceLine {
  const float* samples;
  double weight;
};

template <int channels, bool has_alpha = false>
void filter_line(std::span<const SourceLine> sources, const AxisFilter& columns, PixelType type,
                 float* out) {
  for (const std::vector<Tap>& taps : columns) {
    Sum sum;
    for (const SourceLine& source : sources) {
      for (const Tap& column : taps) {
        sum.add<channels, has_alpha>(source.samples + std::ptrdiff_t{column.cell} * channels,
                                     source.weight * column.weight);
      }
    }
    const Pixel pixel = sum.result(type);
    for (int c = 0; c < channels; ++c) *out++ = static_cast<float>(pixel[c]);
  }
}

}  // namespace

int mip_count(int width, int height, int depth) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max({width, height, depth}))));
}

MipFilter::MipFilter(std::array<int, 3> size, std::array<bool, 3> wrap)
    : MipFilter(size, std::array{shrinking_filter(size[0], halved(size[0]), wrap[0]),
                                 shrinking_filter(size[1], halved(size[1]), wrap[1]),
                                 shrinking_filter(size[2], halved(size[2]), wrap[2])}) {}

MipFilter MipFilter::of_faces(std::array<int, 3> size) {
  return {size, std::array{box_filter(size[0], halved(size[0])),
                           box_filter(size[1], halved(size[1])), box_filter(size[2], size[2])}};
}

MipFilter::MipFilter(std::array<int, 3> size, std::array<AxisFilter, 3> filters)
    : filters_(std::move(filters)) {
  for (int axis = 1; axis < 3; ++axis) {
    readers_[axis - 1].resize(size[axis]);
    for (int reader = 0; reader < next_size()[axis]; ++reader) {
      for (const Tap& tap : filters_[axis][reader]) readers_[axis - 1][tap.cell].push_back(reader);
    }
  }
}

std::array<int, 3> MipFilter::next_size() const {
  const auto along = [&](int axis) { return static_cast<int>(filters_[axis].size()); };
  return {along(0), along(1), along(2)};
}

std::vector<std::int64_t> MipFilter::readers_of(std::int64_t line) const {
  const std::int64_t height = std::ssize(readers_[0]);
  std::vector<std::int64_t> lines;
  for (const int z : readers_[1][line / height]) {
    for (const int y : readers_[0][line % height]) lines.push_back(z * std::ssize(filters_[1]) + y);
  }
  return lines;
}

std::size_t MipFilter::source_count(std::int64_t line) const {
  const std::int64_t height = std::ssize(filters_[1]);
  return filters_[2][line / height].size() * filters_[1][line % height].size();
}

void MipFilter::make_line(std::int64_t line, PixelType type, const LineAt& source,
                          std::span<float> out) const {
  const std::int64_t height = std::ssize(filters_[1]);
  std::vector<SourceLine> sources;
  for (const Tap& slice : filters_[2][line / height]) {
    for (const Tap& row : filters_[1][line % height]) {
      sources.push_back(
          {source(slice.cell * std::ssize(readers_[0]) + row.cell), slice.weight * row.weight});
    }
  }
  const std::size_t channels = out.size() / filters_[0].size();
  const auto filter = type == PixelType::color && channels == 4
                          ? filter_line<4, true>
                          : std::array{filter_line<1>, filter_line<2>, filter_line<3>,
                                       filter_line<4>}[channels - 1];
  filter(sources, filters_[0], type, out.data());
}

Image next_mip(const Image& image, std::array<bool, 3> wrap, int threads) {
  const DefaultArithmetic arithmetic;
  const MipFilter filter({image.width, image.height, image.depth}, wrap);
  const auto [width, height, depth] = filter.next_size();
  Image next{image.type, width, height, depth, image.channels};
  next.samples.resize(next.index(0, 0, depth));
  const auto source = [&](std::int64_t line) { return &image.samples[line * image.index(0, 1)]; };
  const std::size_t count = next.index(0, 1);
  for_each_row(width, height * depth, threads, [&](int line) {
    filter.make_line(line, image.type, source,
                     std::span(next.samples).subspan(line * count, count));
  });
  return next;
}

}  // namespace texkiln
