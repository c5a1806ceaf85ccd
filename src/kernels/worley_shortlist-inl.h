// The search for a patch of pixels that spans few cells: the points that can matter to it are
// listed once.
#if defined(TEXKILN_KERNELS_WORLEY_SHORTLIST_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXKILN_KERNELS_WORLEY_SHORTLIST_INL_H
#undef TEXKILN_KERNELS_WORLEY_SHORTLIST_INL_H
#else
#define TEXKILN_KERNELS_WORLEY_SHORTLIST_INL_H
#endif

#include <algorithm>
#include <cmath>

#include "kernels/worley-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

inline constexpr int kWidestPatch = 128;

struct Patch {
  int left, top, right, bottom;
};

/// The points that can be among the nearest to some pixel of a patch.
template <int Dims>
class Shortlist {
 public:
  /// False if the patch spans too many cells.
  HWY_NOINLINE bool build(const WorleyNoise& noise, const NoiseBlock& block, const Patch& patch,
                          int points_needed) {
    int first[Dims];
    int size[Dims];
    int cells = 1;
    for (int a = 0; a < Dims; ++a) {
      if (!bound_axis(block, patch, a)) return false;
      first[a] = static_cast<int>(std::floor(low_[a])) - kMargin;
      size[a] = static_cast<int>(std::floor(high_[a])) + kMargin - first[a] + 1;
      cells *= size[a];
    }
    for (int i = 0; i < cells; i += kLanes) {
      Floats rest = hn::Iota(kFloats, 0) + splat(static_cast<float>(i));
      for (int a = 0; a < Dims; ++a) {
        const auto count = static_cast<float>(size[a]);
        const Floats next = hn::Floor((rest + splat(0.5F)) * splat(1 / count));
        store(rest - next * splat(count) + splat(static_cast<float>(first[a])), steps_[a] + i);
        rest = next;
      }
    }

    float most[kCapacity];
    for (int i = 0; i < cells; i += kLanes) measure_points(noise, *block.lattice, i, most);
    // Every pixel has its points within this measure, and all that are that near have been listed.
    const float reach = nth_least(most, cells, points_needed);
    horizon_ = hn::GetLane(distance_to_measure(noise.metric, splat(kMargin)));
    if (reach >= horizon_) return false;

    count_ = 0;
    for (int i = 0; i < cells; ++i) {
      order_[count_] = i;
      count_ += least_[i] <= reach ? 1 : 0;
    }
    ranked_ = count_;
    if (noise.feature == WorleyNoise::Feature::edge) {
      for (int i = 0; i < cells; ++i) {
        if (least_[i] > reach && least_[i] < horizon_) order_[ranked_++] = i;
      }
      std::sort(order_ + count_, order_ + ranked_,
                [&](int a, int b) { return least_[a] < least_[b]; });
    }
    return true;
  }

  template <class Visitor>
  HWY_INLINE void search(Metric metric, const Place<Dims>& place, Visitor& visitor) const {
    for (int n = 0; n < count_; ++n) visit(metric, place, order_[n], visitor);
  }

  /// A border may lie against a point that is never among the nearest, so this goes on through the
  /// rest, nearest first. False if a point beyond those that were listed could still matter.
  HWY_INLINE bool search_on(Metric metric, const Place<Dims>& place, Border<Dims>& border) const {
    for (int n = count_; n < ranked_; ++n) {
      if (!any(splat(least_[order_[n]]) <= border.bound())) return true;
      visit(metric, place, order_[n], border);
    }
    return !any(splat(horizon_) <= border.bound());
  }

  /// The Euclidean f1 of a lattice that is_grid(), by the arithmetic of `search`, but with each
  /// point's squared offsets worked out once for a column and once for a row.
  void nearest_on_grid(const NoiseBlock block, const Patch patch) const {
    constexpr int kRows = 8;
    const auto square = [&](int n, int a, Bits cell, Floats fraction) HWY_ATTR {
      const Floats offset = offset_of(order_[n], a, cell, fraction);
      return offset * offset;
    };
    float row_squares[kMostOnGrid][kWidestPatch];
    for (int i = 0; i < count_; ++i) {
      for (int y = patch.top; y < padded_width(patch.bottom); y += kLanes) {
        store(square(i, 1, load(block.terms[1].row_cells + y),
                     load(block.terms[1].row_fractions + y)),
              row_squares[i] + (y - patch.top));
      }
    }
    for (int x = patch.left; x < patch.right; x += kLanes) {
      const Place<Dims> place = locate<Dims>(block, x, patch.top);
      Floats squares[kMostOnGrid][Dims];
      for (int i = 0; i < count_; ++i) {
        for (int a = 0; a < Dims; a += 2)
          squares[i][a] = square(i, a, place.cell[a], place.fraction[a]);
      }
      for (int y = patch.top; y < patch.bottom; y += kRows) {
        Floats nearest[kRows];
        TEXKILN_UNROLL
        for (int r = 0; r < kRows; ++r) nearest[r] = splat(kInfinity);
        for (int i = 0; i < count_; ++i) {
          TEXKILN_UNROLL
          for (int r = 0; r < kRows; ++r) {
            Floats sum = squares[i][0] + splat(row_squares[i][y - patch.top + r]);
            if constexpr (Dims == 3) sum += squares[i][2];
            nearest[r] = hn::Min(nearest[r], sum);
          }
        }
        TEXKILN_UNROLL
        for (int r = 0; r < kRows; ++r) {
          if (y + r < patch.bottom) emit(block, x, y + r, hn::Sqrt(nearest[r]));
        }
      }
    }
  }
  [[nodiscard]] bool is_short() const { return count_ <= kMostOnGrid; }

 private:
  static constexpr int kMostOnGrid = 24;
  static constexpr int kMargin = 2;  ///< Cells listed beyond those of the patch.
  static constexpr float kWidest = 1.9F;
  static constexpr int kCapacity = padded_width(Dims == 2 ? 7 * 7 : 7 * 7 * 7);

  /// Of those that are equal only one counts, which can only make the list longer.
  static HWY_INLINE float nth_least(const float* values, int count, int rank) {
    Floats found = splat(-1);
    for (int n = 0; n < rank; ++n) {
      Floats least = splat(kInfinity);
      for (int i = 0; i < count; i += kLanes) {
        const Floats value = load(values + i);
        const Mask counts = hn::And(hn::FirstN(kFloats, count - i), value > found);
        least = choose(counts, hn::Min(least, value), least);
      }
      found = hn::MinOfLanes(kFloats, least);
    }
    return hn::GetLane(found);
  }

  /// From the pixels to point i, along axis a.
  [[nodiscard]] HWY_INLINE Floats offset_of(int i, int a, Bits cell, Floats fraction) const {
    return (splat(steps_[a][i]) - to_float(cell - splat_bits(origin_[a]))) +
           (splat(points_[a][i]) - fraction);
  }

  template <class Visitor>
  HWY_INLINE void visit(Metric metric, const Place<Dims>& place, int i, Visitor& visitor) const {
    Floats offset[Dims];
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a) offset[a] = offset_of(i, a, place.cell[a], place.fraction[a]);
    visitor.visit(metric, offset, splat_bits(hashes_[i]));
  }

  /// Finds the patch's extent on one axis, in cells from those of its first pixel's terms.
  bool bound_axis(const NoiseBlock& block, const Patch& patch, int a) {
    const AxisTerms& terms = block.terms[a];
    origin_[a] = terms.column_cells[patch.left] + terms.row_cells[patch.top];
    low_[a] = -0.01F;  // For rounding, here and in the pixels' own sums.
    high_[a] = 0.01F;
    const auto add_term = [&](const std::uint32_t* cells, const float* fractions,
                              int count) HWY_ATTR {
      Floats low = splat(fractions[0]);
      Floats high = low;
      for (int i = 0; i < count; i += kLanes) {
        const Floats at = to_float(load(cells + i) - splat_bits(cells[0])) + load(fractions + i);
        const Mask counts = hn::FirstN(kFloats, count - i);
        low = choose(hn::And(counts, at < low), at, low);
        high = choose(hn::And(counts, at > high), at, high);
      }
      low_[a] += hn::GetLane(hn::MinOfLanes(kFloats, low));
      high_[a] += hn::GetLane(hn::MaxOfLanes(kFloats, high));
    };
    add_term(terms.column_cells + patch.left, terms.column_fractions + patch.left,
             patch.right - patch.left);
    add_term(terms.row_cells + patch.top, terms.row_fractions + patch.top,
             patch.bottom - patch.top);

    const float scale = block.lattice->axes[a].displacement_scale;
    if (scale != 0) {
      Floats low = splat(kInfinity);
      Floats high = splat(-kInfinity);
      for (int y = patch.top; y < patch.bottom; ++y) {
        for (int x = patch.left; x < patch.right; x += kLanes) {
          const Floats moved = load(terms.displacement.row(y) + x) * splat(scale);
          low = choose(moved < low, moved, low);
          high = choose(moved > high, moved, high);
        }
      }
      low_[a] += hn::GetLane(hn::MinOfLanes(kFloats, low));
      high_[a] += hn::GetLane(hn::MaxOfLanes(kFloats, high));
    }
    return high_[a] - low_[a] < kWidest && std::abs(low_[a]) < 4096;
  }

  /// Places a vector of points, and finds their least and greatest measure from the patch.
  HWY_INLINE void measure_points(const WorleyNoise& noise, const Lattice& lattice, int i,
                                 float* most) {
    Bits cell[Dims];
    for (int a = 0; a < Dims; ++a) {
      cell[a] = to_integer(load(steps_[a] + i)) + splat_bits(origin_[a]);
    }
    const Bits hash = hash_cell(lattice, cell);
    hn::StoreU(hash, kBits, hashes_ + i);
    Floats point[Dims];
    Floats near[Dims];
    Floats far[Dims];
    point_in_cell(hash, noise.jitter, point);
    for (int a = 0; a < Dims; ++a) {
      store(point[a], points_[a] + i);
      const Floats at = load(steps_[a] + i) + point[a];
      near[a] = hn::Max(hn::Max(splat(low_[a]) - at, at - splat(high_[a])), splat(0));
      far[a] = hn::Max(at - splat(low_[a]), splat(high_[a]) - at);
    }
    store(measure(noise.metric, near), least_ + i);
    store(measure(noise.metric, far), most + i);
  }

  std::uint32_t origin_[Dims];
  float low_[Dims];
  float high_[Dims];
  float horizon_ = 0;     ///< No point outside the cells that were looked at has a smaller measure.
  int order_[kCapacity];  ///< First count_ points that can be nearest, then others up to ranked_.
  int count_ = 0;
  int ranked_ = 0;
  float least_[kCapacity];  ///< Each point's measure from the nearest place in the patch.
  float steps_[Dims][kCapacity];
  float points_[Dims][kCapacity];
  std::uint32_t hashes_[kCapacity];
};

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
