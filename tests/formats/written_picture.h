// Test pictures, and a small stand-in for the engine that feeds them to a writer.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "base/hash.h"
#include "formats/packer.h"
#include "formats/writer.h"
#include "support/temp_folder.h"

namespace texkiln::test {

using Octets = std::vector<std::uint8_t>;
using PixelFunction = std::function<double(int x, int y, int channel)>;

/// In [0, 1).
inline double white_noise(int x, int y, int channel) {
  return unit_interval(derive_seed(derive_seed(x, y), channel));
}

/// Differs under every flip, transposition and swap of channels.
inline double lopsided_ramp(int x, int y, int channel) {
  return (x * 3 + y * 17 + channel * 290 + 1) % 1021 / 1021.0;
}

inline ImageSpec spec_of(std::string_view format, int bits, int channels, int width, int height) {
  return {.format = &format_from_name(format),
          .type = channels == 1 ? PixelType::number : PixelType::data,
          .channels = channels,
          .width = width,
          .height = height,
          .encoding = choose_encoding(format_from_name(format), bits),
          .simd = choose_simd()};
}

/// Planes of floats with NaN in their padding.
class Picture {
 public:
  Picture(const ImageSpec& spec, const PixelFunction& value)
      : width_(spec.width), height_(spec.height * spec.depth) {
    for (int c = 0; c < spec.channels; ++c) {
      Plane& plane = planes_.emplace_back(width_ + kRowPadding, height_,
                                          std::numeric_limits<float>::quiet_NaN());
      for (int y = 0; y < height_; ++y) {
        for (int x = 0; x < width_; ++x) plane.at(x, y) = static_cast<float>(value(x, y, c));
      }
    }
  }

  [[nodiscard]] float at(int x, int y, int channel) const { return planes_[channel].at(x, y); }

  /// The part of a square that lies in the picture.
  [[nodiscard]] FloatBlock tile(int x, int y, int edge) const {
    FloatBlock tile = {{}, std::min(edge, width_ - x), std::min(edge, height_ - y), x, y};
    for (std::size_t c = 0; c < planes_.size(); ++c) {
      tile.channels[c] = {planes_[c].row(y) + x, planes_[c].width};
    }
    return tile;
  }

  struct Packed {
    Octets bytes;
    std::int64_t clipped = 0;
    friend bool operator==(const Packed&, const Packed&) = default;
  };

  /// Tiles go from last to first, so that one that overran its end would spoil its neighbour.
  [[nodiscard]] Packed pack(const ImageSpec& spec, int edge = 1 << 30) const {
    const Packer packer(spec);
    const auto row_bytes = static_cast<std::ptrdiff_t>(packer.pixel_bytes() * width_);
    Packed packed = {Octets(row_bytes * height_)};
    for (int y = (height_ - 1) / edge * edge; y >= 0; y -= edge) {
      for (int x = (width_ - 1) / edge * edge; x >= 0; x -= edge) {
        std::uint8_t* first = &packed.bytes[y * row_bytes + x * packer.pixel_bytes()];
        packed.clipped += packer.pack(tile(x, y, edge), first, row_bytes);
      }
    }
    return packed;
  }

  /// Bands are encoded from last to first, each from a copy of only what it may read.
  void write(const ImageSpec& spec, OutputFile& file) const {
    const auto writer = make_writer(spec, file);
    const BandLayout layout = layout_of(spec);
    const auto row_bytes = static_cast<std::ptrdiff_t>(layout.pixel_bytes * width_);
    Octets rows(row_bytes * height_);
    writer->pack(tile(0, 0, 1 << 30), rows.data(), row_bytes);
    std::vector<EncodedBand> bands((height_ - 1) / layout.band_rows + 1);
    for (int i = static_cast<int>(bands.size()) - 1; i >= 0; --i) {
      const int first = i * layout.band_rows;
      const int count = std::min(layout.band_rows, height_ - first);
      const int context = std::min(first, layout.context_rows);
      Octets copy((context + count) * row_bytes + kBandSlack, static_cast<std::uint8_t>(i));
      std::copy_n(&rows[(first - context) * row_bytes], copy.size() - kBandSlack, copy.data());
      bands[i] = {Bytes(3, 0), first, count, 7};
      writer->encode({&copy[context * row_bytes], first, count}, bands[i]);
    }
    for (const EncodedBand& band : bands) writer->write(band);
    writer->finish();
  }

  /// Writes the file "picture" in the folder and returns its bytes.
  std::string save(const ImageSpec& spec, const TempFolder& folder) const {
    OutputFile file(folder / "picture");
    write(spec, file);
    file.commit();
    return folder.read("picture");
  }

 private:
  int width_;
  int height_;
  std::vector<Plane> planes_;
};

template <class Value, class Container>
std::vector<Value> values_in(const Container& bytes) {
  std::vector<Value> values(bytes.size() / sizeof(Value));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Value));
  return values;
}

/// Compares without Catch2 printing megabytes on failure.
template <class First, class Second>
bool same(const First& first, const Second& second) {
  return first == second;
}

}  // namespace texkiln::test
