// The rows of an 8-bit picture that had to be decoded whole.
#pragma once

#include <utility>

#include "base/band_sink.h"
#include "formats/read/row_source.h"

namespace texkiln {

class HeldRows final : public RowSource {
 public:
  HeldRows(const ImageInfo& info, Bytes samples) : samples_(std::move(samples)) { info_ = info; }

  void read_row(std::span<double> row) override {
    unpack_samples(&samples_[next_], info_.type, info_.bits, row);
    next_ += row.size();
  }

 private:
  Bytes samples_;
  std::size_t next_ = 0;
};

}  // namespace texkiln
