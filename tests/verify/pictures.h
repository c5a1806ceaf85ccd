// Files for the tools' tests, made from formulas.
#pragma once

#include <png.h>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "formats/read/row_source.h"
#include "support/temp_folder.h"

namespace texkiln::test {

using Formula = std::function<double(int x, int y)>;

template <class Stored>
std::string raw_bytes(int width, int height, const Formula& formula) {
  std::vector<Stored> samples(static_cast<std::size_t>(width) * height);
  for (int i = 0; i < width * height; ++i) {
    samples[i] = static_cast<Stored>(formula(i % width, i / width));
  }
  return {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(Stored)};
}

/// A headerless file in memory, which must outlive this.
class MemoryRows final : public RowSource {
 public:
  MemoryRows(ImageInfo info, std::span<const std::byte> samples) : rest_(samples) {
    info_ = std::move(info);
  }

  void read_row(std::span<double> row) override {
    const std::size_t bytes = row.size() * info_.bits / 8;
    if (bytes > rest_.size()) throw std::logic_error("a row past the end of a picture was read");
    unpack_samples(rest_.data(), info_.type, info_.bits, row);
    rest_ = rest_.subspan(bytes);
  }

 private:
  std::span<const std::byte> rest_;
};

/// 8-bit, with the sRGB chunk that libpng adds. The formula's x counts samples, not pixels.
inline std::filesystem::path write_png(const std::filesystem::path& path, unsigned width,
                                       unsigned height, int channels, const Formula& formula) {
  png_image image{.version = PNG_IMAGE_VERSION, .width = width, .height = height};
  image.format = channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB;
  const std::string bytes = raw_bytes<std::uint8_t>(static_cast<int>(width) * channels,
                                                    static_cast<int>(height), formula);
  png_image_write_to_file(&image, path.c_str(), 0, bytes.data(), 0, nullptr);
  return path;
}

}  // namespace texkiln::test
