// Sinks that keep floats as they were computed.
#pragma once

#include <span>

#include "base/band_sink.h"
#include "base/hash.h"
#include "kernels/simd.h"
#include "texkiln/image.h"

namespace texkiln {

/// Fills the caller's memory with interleaved floats, straight from each block.
class MemorySink : public BandSink {
 public:
  /// The pass must cover `window` from `first_slice`, in one column.
  MemorySink(const Rect& window, int channels, std::span<float> samples, Simd simd,
             std::int64_t first_slice = 0)
      : window_(window),
        channels_(channels),
        samples_(samples),
        simd_(simd),
        first_slice_(first_slice) {}

  [[nodiscard]] BandLayout layout() const override { return {}; }
  std::int64_t pack(const FloatBlock& block, std::uint8_t* rows,
                    std::ptrdiff_t row_bytes) const override;
  void encode(const Band& /*band*/, EncodedBand& /*encoded*/) const override {}
  void write(const EncodedBand& /*encoded*/) override {}
  void finish() override {}

 private:
  Rect window_;
  int channels_;
  std::span<float> samples_;
  Simd simd_;
  std::int64_t first_slice_;
};

/// The mean of each channel, or else a digest of the floats. Both are built row by row in order, so
/// neither depends on threads or blocks. The digest takes all NaNs as one, and both zeros as one.
class SummarySink : public BandSink {
 public:
  SummarySink(std::int64_t width, int channels, bool with_digest)
      : width_(width), channels_(channels), with_digest_(with_digest) {}

  [[nodiscard]] BandLayout layout() const override;
  std::int64_t pack(const FloatBlock& block, std::uint8_t* rows,
                    std::ptrdiff_t row_bytes) const override;
  void encode(const Band& band, EncodedBand& encoded) const override;
  void write(const EncodedBand& encoded) override;
  void finish() override {}

  [[nodiscard]] double mean(int channel) const { return sums_[channel] / pixels_; }
  [[nodiscard]] const Digest& digest() const { return digest_; }

 private:
  std::int64_t width_;
  int channels_;
  bool with_digest_;
  std::array<double, 4> sums_{};
  double pixels_ = 0;
  Digest digest_;
};

}  // namespace texkiln
