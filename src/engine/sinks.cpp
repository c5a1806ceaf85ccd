#include "engine/sinks.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace texkiln {
namespace {

struct RowSummary {
  std::array<double, 4> sums{};
  Digest digest;
};

}  // namespace

BandLayout FloatSink::layout() const {
  return {.pixel_bytes = channels_ * sizeof(float), .band_rows = 16};
}

std::int64_t FloatSink::pack(const FloatTile& tile, std::uint8_t* rows,
                             std::ptrdiff_t row_bytes) const {
  for (int y = 0; y < tile.height; ++y) {
    auto* to = reinterpret_cast<float*>(rows + y * row_bytes);
    if (channels_ == 1) {
      std::copy_n(tile.channels[0].row(y), tile.width, to);
      continue;
    }
    for (int c = 0; c < channels_; ++c) {
      const float* from = tile.channels[c].row(y);
      for (int x = 0; x < tile.width; ++x) to[x * channels_ + c] = from[x];
    }
  }
  return 0;
}

void MemorySink::encode(const Band& band, EncodedBand& /*encoded*/) const {
  std::copy_n(row_of(band, 0).data(), band.row_count * row_floats(),
              &samples_[band.first_row * row_floats()]);
}

void SummarySink::encode(const Band& band, EncodedBand& encoded) const {
  encoded.bytes.resize(band.row_count * sizeof(RowSummary));
  std::vector<float> canonical(with_digest_ ? row_floats() : 0);
  for (int y = 0; y < band.row_count; ++y) {
    const std::span<const float> row = row_of(band, y);
    RowSummary summary;
    for (int c = 0; c < channels(); ++c) {
      double sum = 0;
      for (std::size_t i = c; i < row.size(); i += channels()) sum += row[i];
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
    for (int c = 0; c < channels(); ++c) sums_[c] += summary.sums[c];
    digest_.add(summary.digest);
    pixels_ += static_cast<double>(row_floats()) / channels();
  }
}

}  // namespace texkiln
