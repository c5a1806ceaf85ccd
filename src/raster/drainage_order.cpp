// Kahn's topological sort, in one band of rows at a time. A stream that leaves its band waits for
// the next tier, and so does all that it flows into.
#include "raster/drainage_order.h"

#include <algorithm>
#include <memory>
#include <set>

namespace texkiln {
namespace {

/// While it is sorted, a cell's `upstream` also counts this much for each donor that is yet to
/// come. No grid has more cells, so one that waits for none is never above it.
constexpr std::uint32_t kDonor = 1U << 28;
constexpr int kBandCells = 1 << 16;
constexpr int kBandsToATier = 8;

class BandSorter {
 public:
  BandSorter(Drainage& drainage, int first, int end)
      : receiver_(drainage.receiver.data()),
        tally_(reinterpret_cast<std::uint32_t*>(drainage.upstream.data())),
        first_(first),
        size_(end - first) {}

  /// Starts from the springs. `cells` is the size of the grid.
  void sort_first(int width, int cells, Drainage::Part& part) const {
    std::fill_n(tally_ + first_, size_, 1);
    count_donors(first_, first_ + size_);
    for (const int row : std::set{(first_ + cells - width) % cells, (first_ + size_) % cells}) {
      if (!holds(row)) count_donors(row, row + width);
    }
    const auto queue = std::make_unique_for_overwrite<std::int32_t[]>(size_ + 1);
    int known = 0;
    for (int cell = first_; cell < first_ + size_; ++cell) {
      queue[known] = cell;
      known += tally_[cell] <= kDonor ? 1 : 0;
    }
    sort(queue.get(), known, part);
  }

  /// Starts from the streams that left the narrower bands.
  void sort_later(std::span<const Drainage::Part> narrower, Drainage::Part& part) const {
    std::size_t unsorted = size_;
    for (const Drainage::Part& each : narrower) unsorted -= each.order.size();
    // Only as much of this is touched as is used.
    const auto queue = std::make_unique_for_overwrite<std::int32_t[]>(unsorted + 1);
    std::int32_t* end = queue.get();
    for (const Drainage::Part& each : narrower) end = std::ranges::copy(each.leaving, end).out;
    sort(queue.get(), static_cast<int>(end - queue.get()), part);
  }

 private:
  [[nodiscard]] bool holds(int cell) const {
    return static_cast<unsigned>(cell - first_) < static_cast<unsigned>(size_);
  }

  void count_donors(int from, int to) const {
    const BandSorter self = *this;  // No store can change a copy.
    for (int cell = from; cell < to; ++cell) {
      const int next = self.receiver_[cell];
      if (self.holds(next)) self.tally_[next] += next != cell ? kDonor : 0;
    }
  }

  /// Whether a cell is ready could not be predicted, so it is always written and seldom kept.
  void sort(std::int32_t* queue, int known, Drainage::Part& part) const {
    const BandSorter self = *this;
    part.leaving.clear();
    int kept = 0;
    for (int done = 0; done < known; ++done) {
      const int cell = queue[done];
      const int next = self.receiver_[cell];
      if (!self.holds(next)) {
        part.leaving.push_back(int{cell});
        continue;
      }
      queue[kept++] = cell;
      if (next == cell) continue;
      const std::uint32_t tally = self.tally_[next] += self.tally_[cell] - kDonor;
      queue[known] = next;
      known += tally <= kDonor ? 1 : 0;
    }
    part.order.assign(queue, queue + kept);
  }

  const std::int32_t* receiver_;
  std::uint32_t* tally_;
  int first_;
  int size_;
};

}  // namespace

void sort_downstream(Drainage& drainage, int width, int threads) {
  const auto cells = static_cast<int>(drainage.receiver.size());
  drainage.upstream.resize(cells);
  std::int64_t band = std::int64_t{width} * std::max(1, kBandCells / width);
  for (std::size_t tier = 0;; ++tier, band *= kBandsToATier) {
    if (drainage.tiers.size() == tier) drainage.tiers.emplace_back((cells + band - 1) / band);
    std::vector<Drainage::Part>& parts = drainage.tiers[tier];
    parallel_for(std::ssize(parts), threads, [&](std::int64_t i, int /*thread*/) {
      const BandSorter sorter(drainage, static_cast<int>(i * band),
                              static_cast<int>(std::min<std::int64_t>(cells, (i + 1) * band)));
      if (tier == 0) return sorter.sort_first(width, cells, parts[i]);
      const auto narrower = std::span(drainage.tiers[tier - 1]).subspan(i * kBandsToATier);
      sorter.sort_later(narrower.first(std::min<std::size_t>(kBandsToATier, narrower.size())),
                        parts[i]);
    });
    if (parts.size() == 1) return;
  }
}

}  // namespace texkiln
