#include "engine/sinks.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "kernels/far_copy.h"

namespace texkiln {
namespace {

constexpr std::size_t kLargerThanCache = 16 << 20;

struct RowSummary {
  std::array<double, 4> sums{};
  Digest digest;
};

void interleave(const FloatBlock& block, int channels, MutableView out) {
  for (int y = 0; y < block.height; ++y) {
    float* to = out.row(y);
    if (channels == 1) {
      std::copy_n(block.channels[0].row(y), block.width, to);
      continue;
    }
    for (int c = 0; c < channels; ++c) {
      const float* from = block.channels[c].row(y);
      for (int x = 0; x < block.width; ++x) to[x * channels + c] = from[x];
    }
  }
}

}  // namespace

std::int64_t MemorySink::pack(const FloatBlock& block, std::uint8_t* /*rows*/,
                              std::ptrdiff_t /*row_bytes*/) const {
  const MutableView all{samples_.data(), std::ptrdiff_t{window_.width} * channels_};
  const MutableView out =
      all.moved((block.x - window_.x) * channels_,
                (block.z - first_slice_) * window_.height + block.y - window_.y);
  if (channels_ == 1 && samples_.size_bytes() >= kLargerThanCache) {
    copy_past_cache(simd_, block.channels[0], out, block.width, block.height);
  } else {
    interleave(block, channels_, out);
  }
  return 0;
}

BandLayout SummarySink::layout() const {
  return {.pixel_bytes = channels_ * sizeof(float), .band_rows = 16};
}

std::int64_t SummarySink::pack(const FloatBlock& block, std::uint8_t* rows,
                               std::ptrdiff_t row_bytes) const {
  interleave(block, channels_,
             {reinterpret_cast<float*>(rows), row_bytes / std::ptrdiff_t{sizeof(float)}});
  return 0;
}

void SummarySink::encode(const Band& band, EncodedBand& encoded) const {
  encoded.bytes.resize(band.row_count * sizeof(RowSummary));
  const std::size_t row_floats = width_ * channels_;
  std::vector<float> canonical(with_digest_ ? row_floats : 0);
  for (int y = 0; y < band.row_count; ++y) {
    const std::span row(reinterpret_cast<const float*>(band.rows) + y * row_floats, row_floats);
    RowSummary summary;
    for (int c = 0; c < channels_; ++c) {
      double sum = 0;
      for (std::size_t i = c; i < row.size(); i += channels_) sum += row[i];
      summary.sums[c] = sum;
    }
    if (with_digest_) {
      std::transform(row.begin(), row.end(), canonical.begin(), [](float value) {
        return std::isnan(value) ? std::numeric_limits<float>::quiet_NaN() : value + 0.0F;
      });
      summary.digest.add_bytes(std::as_bytes(std::span(canonical)));
    }
    std::memcpy(&encoded.bytes[y * sizeof summary], &summary, sizeof summary);
  }
}

void SummarySink::write(const EncodedBand& encoded) {
  for (int y = 0; y < encoded.row_count; ++y) {
    RowSummary summary;
    std::memcpy(&summary, &encoded.bytes[y * sizeof summary], sizeof summary);
    for (int c = 0; c < channels_; ++c) sums_[c] += summary.sums[c];
    digest_.add(summary.digest);
    pixels_ += static_cast<double>(width_);
  }
}

}  // namespace texkiln
