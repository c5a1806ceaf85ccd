// How `image(path)` gets its pixels without the graph knowing any file format.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "base/plane.h"

namespace texkiln {

struct ImageRequest {
  std::filesystem::path path;
  /// Replaces NaN, infinity and no-data samples. Without it they are an error that names the first.
  std::optional<float> fill;
  /// What a headerless file does not record, or 0 where it is not given. Any file must agree.
  int raw_width = 0;
  int raw_height = 0;
  int raw_channels = 0;
  int raw_bits = 0;
};

struct LoadedImage {
  /// Grey; grey and alpha; RGB; or RGBA. Unsigned samples are divided by their largest value, while
  /// signed and float samples are as stored. No gamma is ever applied.
  std::vector<Plane> channels;
  /// Whether the samples are unsigned integers, whose colours, if colours they are, are sRGB.
  bool srgb_encoded = false;
};

/// Throws an Error that names the file and the cause.
using ImageLoader = std::function<LoadedImage(const ImageRequest&)>;

}  // namespace texkiln
