#include <algorithm>
#include <utility>

#include "formats/read/upright.h"

namespace texkiln {
namespace {

/// `Held` is a type that holds every sample exactly.
template <class Held>
class UprightRows final : public RowSource {
 public:
  UprightRows(RowSource& stored, int orientation) {
    info_ = stored.info();
    const auto pixel = static_cast<std::ptrdiff_t>(info_.channels);
    const auto row = static_cast<std::ptrdiff_t>(info_.row_samples());
    samples_.reserve(row * info_.height);
    std::vector<double> line(row);
    for (int y = 0; y < info_.height; ++y) {
      stored.read_row(line);
      for (const double sample : line) samples_.push_back(static_cast<Held>(sample));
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
  std::vector<Held> samples_;
  std::ptrdiff_t next_ = 0;
  std::ptrdiff_t right_ = 0;
  std::ptrdiff_t down_ = 0;
};

}  // namespace

std::unique_ptr<RowSource> turn_upright(std::unique_ptr<RowSource> stored, int orientation,
                                        const std::filesystem::path& path) {
  if (orientation == 1) return stored;
  const ImageInfo& info = stored->info();
  if (info.type == SampleKind::unsigned_integer && info.bits <= 16 && !info.no_data) {
    require_room(path, info, sizeof(std::uint16_t));
    return std::make_unique<UprightRows<std::uint16_t>>(*stored, orientation);
  }
  require_room(path, info, sizeof(double));
  return std::make_unique<UprightRows<double>>(*stored, orientation);
}

}  // namespace texkiln
