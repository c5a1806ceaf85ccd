// The part of a lattice in which a patch of pixels lies.
#if defined(TEXKILN_KERNELS_WORLEY_REGION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXKILN_KERNELS_WORLEY_REGION_INL_H
#undef TEXKILN_KERNELS_WORLEY_REGION_INL_H
#else
#define TEXKILN_KERNELS_WORLEY_REGION_INL_H
#endif

#include <algorithm>

#include "kernels/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

inline constexpr int kWidestPatch = 128;

struct Patch {
  int left, top, right, bottom;
};

/// A box, in cells from an origin. Pixels that are NaN may lie outside it.
template <int Dims>
struct Region {
  float low[Dims];
  float high[Dims];

  void add(const Region& other) {
    for (int a = 0; a < Dims; ++a) {
      low[a] = std::min(low[a], other.low[a]);
      high[a] = std::max(high[a], other.high[a]);
    }
  }
};

/// Finds the regions of parts of one patch. Their origin is the cell of its first pixel's terms.
template <int Dims>
class RegionFinder {
 public:
  /// Beyond this many cells from the origin, a float is too coarse for a region to be trusted.
  static constexpr float kFurthest = 2048;
  std::uint32_t origin[Dims];

  HWY_INLINE RegionFinder(const NoiseBlock& block, const Patch& patch)
      : block_(block), patch_(patch) {
    for (int a = 0; a < Dims; ++a) {
      const AxisTerms& terms = block.terms[a];
      origin[a] = terms.column_cells[patch.left] + terms.row_cells[patch.top];
      place(terms.column_cells + patch.left, terms.column_fractions + patch.left,
            patch.right - patch.left, columns_[a]);
      place(terms.row_cells + patch.top, terms.row_fractions + patch.top, patch.bottom - patch.top,
            rows_[a]);
    }
  }

  [[nodiscard]] HWY_INLINE Region<Dims> of(const Patch& part) const {
    constexpr float kRounding = 0.004F;  // Here and in the pixels' own sums.
    Floats low[Dims];
    Floats high[Dims];
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a) {
      low[a] = splat(kInfinity);
      high[a] = splat(-kInfinity);
    }
    for (int x = part.left; x < part.right; x += kLanes) {
      const Mask counts = hn::FirstN(kFloats, part.right - x);
      Floats columns[Dims];
      TEXKILN_UNROLL
      for (int a = 0; a < Dims; ++a)
        columns[a] = choose(counts, load(columns_[a] + (x - patch_.left)), splat(kNaN));
      for (int y = part.top; y < part.bottom; ++y) {
        TEXKILN_UNROLL
        for (int a = 0; a < Dims; ++a) {
          const Floats at = columns[a] + splat(rows_[a][y - patch_.top]) +
                            load(block_.terms[a].displacement.row(y) + x) *
                                splat(block_.lattice->axes[a].displacement_scale);
          // In this order, every target keeps the second if the first is NaN.
          low[a] = hn::Min(at, low[a]);
          high[a] = hn::Max(at, high[a]);
        }
      }
    }
    Region<Dims> region;
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a) {
      region.low[a] = hn::GetLane(hn::MinOfLanes(kFloats, low[a])) - kRounding;
      region.high[a] = hn::GetLane(hn::MaxOfLanes(kFloats, high[a])) + kRounding;
    }
    return region;
  }

  /// The same, and sooner, where the lattice is_grid().
  [[nodiscard]] HWY_INLINE Region<Dims> of_grid(const Patch& part) const {
    Region<Dims> region = of({part.left, part.top, part.right, part.top + 1});
    region.add(of({part.left, part.top, part.left + 1, part.bottom}));
    return region;
  }

 private:
  /// A term that is far from the first, as past the end of a period, is put where no displacement
  /// can bring it back unnoticed.
  static HWY_INLINE void place(const std::uint32_t* cells, const float* fractions, int count,
                               float* places) {
    for (int i = 0; i < count; i += kLanes) {
      const Floats at = to_float(load(cells + i) - splat_bits(cells[0])) + load(fractions + i);
      store(choose(hn::Abs(at) < splat(kFurthest), at, splat(kInfinity)), places + i);
    }
  }

  const NoiseBlock& block_;
  Patch patch_;
  float columns_[Dims][kWidestPatch];
  float rows_[Dims][kWidestPatch];
};

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
