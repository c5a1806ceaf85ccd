// Sinks that keep floats as they were computed.
#pragma once

#include <span>

#include "base/band_sink.h"
#include "base/hash.h"

namespace texkiln {

/// Packs interleaved floats, and leaves the rest to a subclass.
class FloatSink : public BandSink {
 public:
  FloatSink(std::int64_t width, int channels) : width_(width), channels_(channels) {}

  [[nodiscard]] BandLayout layout() const override;
  std::int64_t pack(const FloatTile& tile, std::uint8_t* rows,
                    std::ptrdiff_t row_bytes) const override;
  void finish() override {}

 protected:
  [[nodiscard]] std::size_t row_floats() const { return width_ * channels_; }
  [[nodiscard]] int channels() const { return channels_; }
  [[nodiscard]] std::span<const float> row_of(const Band& band, int y) const {
    return {reinterpret_cast<const float*>(band.rows) + y * row_floats(), row_floats()};
  }

 private:
  std::int64_t width_;
  int channels_;
};

/// Fills the caller's memory.
class MemorySink : public FloatSink {
 public:
  MemorySink(std::int64_t width, int channels, std::span<float> samples)
      : FloatSink(width, channels), samples_(samples) {}

  void encode(const Band& band, EncodedBand& encoded) const override;
  void write(const EncodedBand& /*encoded*/) override {}

 private:
  std::span<float> samples_;
};

/// The mean of each channel and a digest of the floats. Both are built from whole rows in order, so
/// neither depends on threads or blocks. The digest takes all NaNs as one, and both zeros as one.
class SummarySink : public FloatSink {
 public:
  SummarySink(std::int64_t width, int channels, bool with_digest)
      : FloatSink(width, channels), with_digest_(with_digest) {}

  void encode(const Band& band, EncodedBand& encoded) const override;
  void write(const EncodedBand& encoded) override;

  [[nodiscard]] double mean(int channel) const { return sums_[channel] / pixels_; }
  [[nodiscard]] const Digest& digest() const { return digest_; }

 private:
  bool with_digest_;
  std::array<double, 4> sums_{};
  double pixels_ = 0;
  Digest digest_;
};

}  // namespace texkiln
