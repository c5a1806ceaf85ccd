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
  /// The size of a headerless file; 0 for every other kind.
  int raw_width = 0;
  int raw_height = 0;
};

struct LoadedImage {
  /// Grey; grey and alpha; RGB; or RGBA. Unsigned samples are divided by their largest value, while
  /// signed and float samples are as stored. No gamma is ever applied.
  std::vector<Plane> channels;
  /// Whether the file holds integers, so that its colours, if colours they are, are sRGB-encoded.
  bool integer = false;
};

/// Throws an Error that names the file and the cause.
using ImageLoader = std::function<LoadedImage(const ImageRequest&)>;

}  // namespace texkiln
