// Pixels in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace texkiln {

/// What the channels of a pixel mean.
enum class PixelType {
  number,  ///< One channel.
  color,   ///< Linear RGB, or RGBA with straight alpha.
  normal,  ///< A unit vector: x to the right, y up the picture, z towards the viewer.
  data,    ///< One to four unrelated numbers.
};

/// A rectangle of pixels. It may lie far outside the canvas.
struct Rect {
  std::int64_t x = 0;
  std::int64_t y = 0;
  int width = 0;
  int height = 0;

  friend bool operator==(const Rect&, const Rect&) = default;
};

/// Floats with the channels interleaved, the top row first and the front slice first.
struct Image {
  PixelType type = PixelType::number;
  int width = 0;
  int height = 0;
  int depth = 1;
  int channels = 1;
  std::vector<float> samples;

  [[nodiscard]] std::size_t index(int x, int y, int z = 0) const {
    return ((static_cast<std::size_t>(z) * height + y) * width + x) * channels;
  }
  [[nodiscard]] float at(int x, int y, int channel = 0) const {
    return samples[index(x, y) + channel];
  }
};

}  // namespace texkiln
