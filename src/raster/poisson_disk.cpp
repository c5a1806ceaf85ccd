// In each of a few rounds, every empty cell draws a place and a rank. A place is taken if no point
// is near it, and no place of a higher rank that is also clear (Matérn's second process). A round
// looks only a few cells away, so a margin of that many for each round makes any rectangle exact.
#include "raster/poisson_disk.h"

#include <algorithm>
#include <cmath>

#include "base/hash.h"

namespace texkiln {
namespace {

constexpr int kDiskRounds = 8;

class DiskRounds {
 public:
  DiskRounds(const DiskLattice& lattice, const Rect& cells)
      : lattice_(lattice),
        reach_(static_cast<int>(std::ceil(1 / std::min(lattice.cell[0], lattice.cell[1])))),
        margin_(2 * reach_ * kDiskRounds),
        area_{cells.x - margin_, cells.y - margin_, cells.width + 2 * margin_,
              cells.height + 2 * margin_},
        sites_(static_cast<std::size_t>(area_.width) * area_.height) {
    for (int dy = -reach_; dy <= reach_; ++dy) {
      for (int dx = -reach_; dx <= reach_; ++dx) {
        if (dx != 0 || dy != 0)
          near_.push_back({dy * area_.width + dx, static_cast<float>(dx), static_cast<float>(dy)});
      }
    }
    // The nearest cells are the likeliest to end a search.
    std::ranges::stable_sort(near_, {}, [](const Near& n) { return n.dx * n.dx + n.dy * n.dy; });
  }

  std::vector<DiskPoint> run() {
    for (int round = 0; round < kDiskRounds; ++round) {
      const std::uint64_t seed = derive_seed(lattice_.seed, round);
      each_site((2 * round + 1) * reach_, [&](Site& site, std::int64_t column, std::int64_t row) {
        if (site.state == State::taken) return;
        const std::uint64_t bits = hash_of(seed, column, row);
        site = {unit_of(bits >> 48), unit_of(bits >> 32), static_cast<std::uint32_t>(bits)};
        const auto is_taken = [](const Site& other) { return other.state == State::taken; };
        if (!has_near(site, is_taken)) site.state = State::clear;
      });
      each_site((2 * round + 2) * reach_, [&](Site& site, std::int64_t, std::int64_t) {
        const auto outranks = [&](const Site& other) {
          return other.state != State::empty && other.rank >= site.rank;
        };
        if (site.state == State::clear && !has_near(site, outranks)) site.state = State::taken;
      });
    }
    std::vector<DiskPoint> points;
    const std::uint64_t seed = derive_seed(lattice_.seed, kDiskRounds);
    each_site(margin_, [&](const Site& site, std::int64_t column, std::int64_t row) {
      if (site.state != State::taken) return;
      const auto chance = static_cast<float>(hash_of(seed, column, row) >> 40) * 0x1p-24F;
      points.push_back({column, row, site.across, site.down, chance});
    });
    return points;
  }

 private:
  enum class State : std::uint8_t { empty, clear, taken };
  struct Site {
    float across = 0;
    float down = 0;
    std::uint32_t rank = 0;
    State state = State::empty;
  };
  struct Near {
    int step = 0;  ///< Along `sites_`.
    float dx = 0;
    float dy = 0;
  };

  static float unit_of(std::uint64_t bits) {
    return (static_cast<float>(bits & 0xFFFF) + 0.5F) * 0x1p-16F;
  }

  [[nodiscard]] std::uint64_t hash_of(std::uint64_t seed, std::int64_t column,
                                      std::int64_t row) const {
    const auto wrapped = [](std::int64_t index, std::int64_t period) {
      return static_cast<std::uint64_t>(period == 0 ? index : (index % period + period) % period);
    };
    return mix_bits(mix_bits(seed + wrapped(column, lattice_.periods[0])) +
                    wrapped(row, lattice_.periods[1]));
  }

  template <class Body>
  void each_site(int inset, const Body& body) {
    for (int y = inset; y < area_.height - inset; ++y) {
      for (int x = inset; x < area_.width - inset; ++x)
        body(sites_[static_cast<std::size_t>(y) * area_.width + x], area_.x + x, area_.y + y);
    }
  }

  template <class Test>
  [[nodiscard]] bool has_near(const Site& site, const Test& counts) const {
    const auto width = static_cast<float>(lattice_.cell[0]);
    const auto height = static_cast<float>(lattice_.cell[1]);
    return std::ranges::any_of(near_, [&](const Near& near) {
      const Site& other = (&site)[near.step];
      const float dx = (near.dx + other.across - site.across) * width;
      const float dy = (near.dy + other.down - site.down) * height;
      return counts(other) & (dx * dx + dy * dy < 1);
    });
  }

  const DiskLattice& lattice_;
  int reach_;  ///< The cells between two points that are too near.
  int margin_;
  Rect area_;
  std::vector<Site> sites_;
  std::vector<Near> near_;
};

}  // namespace

std::vector<DiskPoint> poisson_disk(const DiskLattice& lattice, const Rect& cells) {
  return DiskRounds(lattice, cells).run();
}

}  // namespace texkiln
