#include <algorithm>
#include <utility>

#include "formats/read/upright.h"

namespace texkiln {
namespace {

class UprightRows final : public RowSource {
 public:
  UprightRows(RowSource& stored, int orientation) {
    info_ = stored.info();
    const auto pixel = static_cast<std::ptrdiff_t>(info_.channels);
    const auto row = static_cast<std::ptrdiff_t>(info_.row_samples());
    samples_.reserve(row * info_.height);
    for (int y = 0; y < info_.height; ++y) {
      samples_.resize(samples_.size() + row);
      stored.read_row(std::span(samples_).last(row));
    }

    const bool transposed = orientation > 4;
    if (transposed) std::swap(info_.width, info_.height);
    right_ = transposed ? row : pixel;
    down_ = transposed ? pixel : row;
    const int corner = (orientation - 1) % 4;  // Of the first sample, clockwise from the top left.
    if (corner == 1 || corner == 2) {
      next_ += (info_.width - 1) * right_;
      right_ = -right_;
    }
    if (corner >= 2) {
      next_ += (info_.height - 1) * down_;
      down_ = -down_;
    }
  }

  void read_row(std::span<double> row) override {
    for (std::ptrdiff_t x = 0; x < info_.width; ++x) {
      std::copy_n(&samples_[next_ + x * right_], info_.channels, &row[x * info_.channels]);
    }
    next_ += down_;
  }

 private:
  std::vector<double> samples_;
  std::ptrdiff_t next_ = 0;
  std::ptrdiff_t right_ = 0;
  std::ptrdiff_t down_ = 0;
};

}  // namespace

std::unique_ptr<RowSource> turn_upright(std::unique_ptr<RowSource> stored, int orientation,
                                        const std::filesystem::path& path) {
  if (orientation == 1) return stored;
  require_room(path, stored->info(), sizeof(double));
  return std::make_unique<UprightRows>(*stored, orientation);
}

}  // namespace texkiln
