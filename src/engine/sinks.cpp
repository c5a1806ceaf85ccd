#include "engine/sinks.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "kernels/far_copy.h"

namespace texkiln {
namespace {

constexpr std::size_t kLargerThanCache = 16 << 20;

/// What is known of a row from its left end to the last block that was packed.
struct RowSummary {
  std::array<double, 4> sums{};
  Digest digest;  ///< As Digest::add_bytes would make it of the whole row, two floats at a time.
  std::uint32_t unpaired = 0;
};

std::uint32_t canonical_bits(float value) {
  return std::bit_cast<std::uint32_t>(std::isnan(value) ? std::numeric_limits<float>::quiet_NaN()
                                                        : value + 0.0F);
}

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
  return {.band_rows = 16, .summary_bytes = sizeof(RowSummary)};
}

std::int64_t SummarySink::pack(const FloatBlock& block, std::uint8_t* rows,
                               std::ptrdiff_t row_bytes) const {
  for (int y = 0; y < block.height; ++y, rows += row_bytes) {
    RowSummary summary;
    if (block.column == 0) {
      summary.digest.add(width_ * channels_ * sizeof(float));
    } else {
      std::memcpy(&summary, rows, sizeof summary);
    }
    for (int c = 0; !with_digest_ && c < channels_; ++c) {
      const float* row = block.channels[c].row(y);
      summary.sums[c] = std::accumulate(row, row + block.width, summary.sums[c]);
    }
    if (with_digest_) {
      Digest digest = summary.digest;
      std::uint64_t index = block.column * channels_;
      for (int x = 0; x < block.width; ++x) {
        for (int c = 0; c < channels_; ++c, ++index) {
          const std::uint32_t bits = canonical_bits(block.channels[c].row(y)[x]);
          if (index % 2 == 1) digest.add(std::uint64_t{bits} << 32 | summary.unpaired);
          summary.unpaired = bits;
        }
      }
      if (block.column + block.width == width_ && index % 2 == 1) digest.add(summary.unpaired);
      summary.digest = digest;
    }
    std::memcpy(rows, &summary, sizeof summary);
  }
  return 0;
}

void SummarySink::encode(const Band& band, EncodedBand& encoded) const {
  encoded.bytes.assign(band.rows, band.rows + band.row_count * sizeof(RowSummary));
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
