// The search for a patch of pixels that spans few cells: the points that can matter to it are
// listed once. A list may be longer than it need be, so nothing here but `offset_of` reaches a
// pixel.
#if defined(TEXKILN_KERNELS_WORLEY_SHORTLIST_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXKILN_KERNELS_WORLEY_SHORTLIST_INL_H
#undef TEXKILN_KERNELS_WORLEY_SHORTLIST_INL_H
#else
#define TEXKILN_KERNELS_WORLEY_SHORTLIST_INL_H
#endif

#include <bit>
#include <cmath>
#include <cstring>

#include "kernels/worley-inl.h"
#include "kernels/worley_region-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

/// Cells are listed this far beyond a region, so no other point is nearer to it than this.
inline constexpr int kHorizon = 2;

template <int Dims>
struct Shortlist {
  static constexpr int kCapacity = padded_width(Dims == 2 ? 7 * 7 : 7 * 7 * 7);

  std::uint32_t origin[Dims];
  float steps[Dims][kCapacity];  ///< From the origin to each point's cell.
  float points[Dims][kCapacity];
  std::uint32_t hashes[kCapacity];
  int count = 0;
  int nearest = 0;               ///< So many from the first can be among the nearest.
  int first_border = 0;          ///< From this one on, they can lie across the nearest border.
  bool has_all_borders = false;  ///< No point past the horizon can.

  /// From the pixels, whose cells are given from the origin, to point i along axis a.
  [[nodiscard]] HWY_INLINE Floats offset_of(int i, int a, Floats cell, Floats fraction) const {
    return (splat(steps[a][i]) - cell) + (splat(points[a][i]) - fraction);
  }

  [[nodiscard]] HWY_INLINE Floats from_origin(int a, Bits cell) const {
    return to_float(cell - splat_bits(origin[a]));
  }

  /// Calls `visit(row, offset, hash)` for some of the points.
  template <int Rows, class Visit>
  HWY_INLINE void for_each(int begin, int end, const Place<Dims> (&places)[Rows],
                           const Visit& visit) const {
    for (int i = begin; i < end; ++i) {
      TEXKILN_UNROLL
      for (int r = 0; r < Rows; ++r) {
        Floats offset[Dims];
        TEXKILN_UNROLL
        for (int a = 0; a < Dims; ++a)
          offset[a] = offset_of(i, a, from_origin(a, places[r].cell[a]), places[r].fraction[a]);
        visit(r, offset, splat_bits(hashes[i]));
      }
    }
  }

  /// Takes every point up to the horizon. False if the region spans too many cells.
  HWY_NOINLINE bool fill(const WorleyNoise& noise, const Lattice& lattice,
                         const std::uint32_t (&first_cell)[Dims], const Region<Dims>& region) {
    constexpr float kWidest = 1.9F;
    float first[Dims];
    float size[Dims];
    count = 1;
    for (int a = 0; a < Dims; ++a) {
      const float width = region.high[a] - region.low[a];
      if (!(width >= 0 && width < kWidest &&
            std::abs(region.low[a]) < RegionFinder<Dims>::kFurthest))
        return false;
      origin[a] = first_cell[a];
      first[a] = std::floor(region.low[a]) - kHorizon;
      size[a] = std::floor(region.high[a]) + kHorizon - first[a] + 1;
      count *= static_cast<int>(size[a]);
    }
    for (int i = 0; i < count; i += kLanes) {
      Floats rest = hn::Iota(kFloats, 0) + splat(static_cast<float>(i));
      Bits cell[Dims];
      TEXKILN_UNROLL
      for (int a = 0; a < Dims; ++a) {
        const Floats next = hn::Floor((rest + splat(0.5F)) * splat(1 / size[a]));
        const Floats step = rest - next * splat(size[a]) + splat(first[a]);
        store(step, steps[a] + i);
        cell[a] = to_integer(step) + splat_bits(origin[a]);
        rest = next;
      }
      const Bits hash = hash_cell(lattice, cell);
      hn::StoreU(hash, kBits, hashes + i);
      Floats point[Dims];
      point_in_cell(hash, noise.jitter, point);
      TEXKILN_UNROLL
      for (int a = 0; a < Dims; ++a) store(point[a], points[a] + i);
    }
    has_all_borders = false;
    return true;
  }
};

/// Drops the points of a list that cannot matter within a region.
template <int Dims>
class Sieve {
 public:
  HWY_INLINE Sieve(const Shortlist<Dims>& list, Metric metric, const Region<Dims>& region)
      : list_(list), metric_(metric) {
    for (int a = 0; a < Dims; ++a) half_[a] = (region.high[a] - region.low[a]) / 2;
    for (int i = 0; i < list.count; i += kLanes) {
      const Mask counts = hn::FirstN(kFloats, list.count - i);
      Floats offset[Dims];
      TEXKILN_UNROLL
      for (int a = 0; a < Dims; ++a) {
        // The lanes past the end hold a point that is far away.
        offset[a] = choose(
            counts,
            (load(list.steps[a] + i) - splat(region.low[a] + half_[a])) + load(list.points[a] + i),
            splat(1000));
        store(offset[a], offsets_[a] + i);
      }
      store(measure(metric, offset), measures_ + i);
    }
  }

  /// False if a point past the horizon could be among the `needed` nearest.
  HWY_INLINE bool keep(int needed, bool with_borders, Shortlist<Dims>& kept) {
    Set nearest{};
    Floats last = splat(-1);
    for (int n = 0; n < needed; ++n) {
      const int rival = next_nearest(last);
      if (rival < 0 || furthest_from(rival) >= kHorizon) return false;
      add_not_beaten_by(rival, nearest);
    }
    Set bordering{};
    bool has_all = true;
    if (with_borders)
      for_each_in(nearest,
                  [&](int owner) HWY_ATTR { has_all &= add_borders_of(owner, bordering); });
    kept.has_all_borders = has_all || list_.has_all_borders;
    std::copy_n(list_.origin, Dims, kept.origin);
    int count = 0;
    const auto append = [&](bool is_nearest, bool borders) HWY_ATTR {
      Set set;
      for (int w = 0; w < kWords; ++w)
        set[w] = (is_nearest ? nearest[w] : ~nearest[w]) & (borders ? bordering[w] : ~bordering[w]);
      for_each_in(set, [&](int i) {
        for (int a = 0; a < Dims; ++a) {
          kept.steps[a][count] = list_.steps[a][i];
          kept.points[a][count] = list_.points[a][i];
        }
        kept.hashes[count++] = list_.hashes[i];
      });
      return count;
    };
    kept.first_border = append(true, false);
    kept.nearest = append(true, true);
    kept.count = append(false, true);
    return true;
  }

 private:
  static constexpr int kCapacity = Shortlist<Dims>::kCapacity;
  static constexpr int kWords = (kCapacity + 63) / 64;
  static constexpr float kSlack = 2e-3F;  ///< For rounding.
  using Set = std::uint64_t[kWords];

  static HWY_INLINE void add(Mask lanes, int i, Set& set) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(kFloats, lanes, bytes);
    set[i / 64] |= (bytes[0] | std::uint64_t{bytes[1]} << 8) << i % 64;
  }

  template <class Visit>
  static HWY_INLINE void for_each_in(const Set& set, const Visit& visit) {
    for (int w = 0; w < kWords; ++w) {
      for (std::uint64_t rest = set[w]; rest != 0; rest &= rest - 1)
        visit(64 * w + std::countr_zero(rest));
    }
  }

  /// The point nearest the centre whose measure is above `last`, which it updates; or -1. Of those
  /// that are equal only one counts, which can only make the list longer.
  HWY_INLINE int next_nearest(Floats& last) const {
    Floats least = splat(kInfinity);
    Floats index = splat(-1);
    for (int i = 0; i < list_.count; i += kLanes) {
      const Floats value = load(measures_ + i);
      const Mask wins = hn::And(value > last, value < least);
      least = choose(wins, value, least);
      index = choose(wins, hn::Iota(kFloats, 0) + splat(static_cast<float>(i)), index);
    }
    last = hn::MinOfLanes(kFloats, least);
    return static_cast<int>(
        hn::GetLane(hn::MaxOfLanes(kFloats, choose(least == last, index, splat(-1)))));
  }

  /// The distance from a point to the furthest place in the region.
  [[nodiscard]] HWY_INLINE float furthest_from(int i) const {
    Floats far[Dims];
    for (int a = 0; a < Dims; ++a) far[a] = splat(std::abs(offsets_[a][i]) + half_[a]);
    return hn::GetLane(measure_to_distance(metric_, measure(metric_, far))) + kSlack;
  }

  /// The measure from a vector of points to the nearest place in the region.
  [[nodiscard]] HWY_INLINE Floats least_measure(int i) const {
    Floats near[Dims];
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a)
      near[a] = hn::Max(hn::Abs(load(offsets_[a] + i)) - splat(half_[a]), splat(0));
    return measure(metric_, near);
  }

  /// The Euclidean measure to a vector of points less that to one other. It is a plane, so over the
  /// region it stays within `swing` of its value at the centre.
  struct Lead {
    Floats at_centre;
    Floats swing;
    Floats apart;  ///< The measure between the points.
  };
  [[nodiscard]] HWY_INLINE Lead lead_of(int other, int i) const {
    Lead lead{load(measures_ + i) - splat(measures_[other]), splat(0), splat(0)};
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a) {
      const Floats across = load(offsets_[a] + i) - splat(offsets_[a][other]);
      lead.swing += hn::Abs(across) * splat(2 * half_[a]);
      lead.apart += across * across;
    }
    return lead;
  }

  /// The points that are as near as the rival somewhere in the region.
  HWY_INLINE void add_not_beaten_by(int rival, Set& set) const {
    for (int i = 0; i < list_.count; i += kLanes) {
      if (metric_ == Metric::euclidean) {
        const Lead lead = lead_of(rival, i);
        add(lead.at_centre <= lead.swing + splat(kSlack), i, set);
      } else {
        add(least_measure(i) <= splat(furthest_from(rival)), i, set);
      }
    }
  }

  /// The points that can lie across the nearest border of a pixel that has this owner. False if
  /// some past the horizon can too.
  HWY_INLINE bool add_borders_of(int owner, Set& set) const {
    if (metric_ != Metric::euclidean) {
      for (int i = 0; i < list_.count; i += kLanes) add(least_measure(i) < splat(kHorizon), i, set);
      return false;
    }
    // Between closer points than this, rounding turns the border too far to bound it.
    constexpr float kClosest = 0.02F;
    float least[kCapacity];
    Floats most = splat(100);
    for (int i = 0; i < list_.count; i += kLanes) {
      const Lead lead = lead_of(owner, i);
      const Mask is_close = lead.apart < splat(kClosest * kClosest);
      const Floats to_distance =
          splat(0.5F) / hn::Sqrt(hn::Max(lead.apart, splat(kClosest * kClosest)));
      const Mask is_owner = hn::Iota(kFloats, 0) == splat(static_cast<float>(owner - i));
      store(
          choose(is_owner, splat(kInfinity),
                 choose(is_close, splat(-kInfinity), (lead.at_centre - lead.swing) * to_distance)),
          least + i);
      most = choose(is_close, most, hn::Min(most, (lead.at_centre + lead.swing) * to_distance));
    }
    most = hn::MinOfLanes(kFloats, most) + splat(kSlack);
    for (int i = 0; i < list_.count; i += kLanes) add(load(least + i) <= most, i, set);
    return furthest_from(owner) + 2 * hn::GetLane(most) < kHorizon;
  }

  const Shortlist<Dims>& list_;
  Metric metric_;
  float half_[Dims];                ///< Of the region's sides.
  float offsets_[Dims][kCapacity];  ///< From its centre.
  float measures_[kCapacity];
};

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
