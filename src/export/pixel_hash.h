// A sink that only hashes the samples that a file would store.
#pragma once

#include <cstring>

#include "base/band_sink.h"
#include "base/hash.h"
#include "formats/packer.h"

namespace texkiln {

/// The hash is that of the rows' hashes, top to bottom, so it does not depend on bands.
class PixelHashSink : public BandSink {
 public:
  explicit PixelHashSink(const ImageSpec& spec)
      : packer_(spec), row_bytes_(packer_.pixel_bytes() * spec.width) {}

  [[nodiscard]] BandLayout layout() const override { return {packer_.pixel_bytes()}; }

  std::int64_t pack(const FloatBlock& block, std::uint8_t* rows,
                    std::ptrdiff_t row_bytes) const override {
    return packer_.pack(block, rows, row_bytes);
  }

  void encode(const Band& band, EncodedBand& encoded) const override {
    encoded.bytes.resize(band.row_count * sizeof(Digest));
    for (int y = 0; y < band.row_count; ++y) {
      const Digest row =
          Digest().add_bytes(std::as_bytes(std::span(band.rows + y * row_bytes_, row_bytes_)));
      std::memcpy(&encoded.bytes[y * sizeof row], &row, sizeof row);
    }
  }

  void write(const EncodedBand& encoded) override {
    for (int y = 0; y < encoded.row_count; ++y) {
      Digest row;
      std::memcpy(&row, &encoded.bytes[y * sizeof row], sizeof row);
      digest_.add(row);
    }
  }

  void finish() override {}

  [[nodiscard]] const Digest& digest() const { return digest_; }

 private:
  Packer packer_;
  std::size_t row_bytes_;
  Digest digest_;
};

}  // namespace texkiln
