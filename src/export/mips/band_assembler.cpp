#include "export/mips/band_assembler.h"

#include <algorithm>
#include <cstring>

namespace texkiln {

std::int64_t BandAssembler::add(std::int64_t row, const FloatBlock& block) {
  const std::int64_t band = row / layout_.band_rows;
  std::uint8_t* const packed = place_of(band, row);
  const std::int64_t clipped = sink_.pack(block, packed, static_cast<std::ptrdiff_t>(row_bytes_));
  // The later bands that have this row as context.
  const std::int64_t last = std::min(row + layout_.context_rows, rows_ - 1) / layout_.band_rows;
  for (std::int64_t later = band + 1; later <= last; ++later) {
    std::memcpy(place_of(later, row), packed, row_bytes_);
    count_row_of(later);
  }
  count_row_of(band);
  return clipped;
}

void BandAssembler::write_due() {
  for (;; ++due_) {
    std::unique_lock lock(mutex_);
    const auto band = encoded_.extract(due_);
    lock.unlock();
    if (band.empty()) return;
    sink_.write(band.mapped());
  }
}

int BandAssembler::rows_in(std::int64_t band) const {
  return static_cast<int>(
      std::min<std::int64_t>(layout_.band_rows, rows_ - band * layout_.band_rows));
}

std::uint8_t* BandAssembler::place_of(std::int64_t band, std::int64_t row) {
  const std::int64_t first = band * layout_.band_rows;
  const std::scoped_lock lock(mutex_);
  Unfinished& unfinished = unfinished_[band];
  if (unfinished.rows.empty()) {
    unfinished.rows.resize((layout_.context_rows + rows_in(band)) * row_bytes_ + kBandSlack);
    unfinished.missing = std::min<std::int64_t>(layout_.context_rows, first) + rows_in(band);
  }
  return unfinished.rows.data() + (row - first + layout_.context_rows) * row_bytes_;
}

void BandAssembler::count_row_of(std::int64_t band) {
  std::unique_lock lock(mutex_);
  if (--unfinished_.at(band).missing > 0) return;
  const Bytes rows = std::move(unfinished_.extract(band).mapped().rows);
  lock.unlock();
  EncodedBand encoded{.first_row = band * layout_.band_rows, .row_count = rows_in(band)};
  sink_.encode(
      {rows.data() + layout_.context_rows * row_bytes_, encoded.first_row, encoded.row_count},
      encoded);
  lock.lock();
  encoded_.emplace(band, std::move(encoded));
}

}  // namespace texkiln
