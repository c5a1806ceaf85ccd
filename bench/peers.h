// The same work, done by the libraries that Debian ships.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

namespace texkiln::bench {

/// The value at (x, y), in cells of the first octave.
using PointNoise = std::function<float(float x, float y)>;

/// Empty where the library has nothing like the work of that name.
PointNoise stb_noise(std::string_view work);
PointNoise libnoise_noise(std::string_view work);

/// A square of heights from -1 to 1 as a 16-bit PNG, with libpng's defaults.
void write_with_libpng(std::span<const float> heights, int size, const std::filesystem::path& path);

}  // namespace texkiln::bench
