// Worley's cellular noise (1996), equal to a search of every point.
//
// There are two searches, which compute each offset in the same way and so give the same bits.
// Where a patch of pixels spans few cells, the points that can matter to it are listed once.
// Elsewhere each vector of pixels searches outwards until no further cell can hold such a point.
#include <algorithm>
#include <cmath>

#include "kernels/noise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/worley_noise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/worley-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

using Feature = WorleyNoise::Feature;

/// Where in its cell the point with this hash lies.
template <int Dims>
HWY_INLINE void point_in_cell(Bits hash, float jitter, Floats (&point)[Dims]) {
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    hash = next_hash(hash);
    point[a] = splat(0.5F) + splat(jitter) * (unit_value(hash) - splat(0.5F));
  }
}

/// Visits the cell `steps` away from each pixel's own, unless it is too far from them all.
template <int Dims, class Visitor>
HWY_INLINE void visit_cell(const WorleyNoise& noise, const Lattice& lattice,
                           const Place<Dims>& place, const int (&steps)[3], Visitor& visitor) {
  Floats offset[Dims];
  Bits cell[Dims];
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    const Floats to_side = splat(steps[a] < 0 ? 1.0F : 0.0F) - place.fraction[a];
    offset[a] = steps[a] == 0 ? splat(0) : splat(static_cast<float>(steps[a])) + to_side;
    cell[a] = place.cell[a] + splat_bits(steps[a]);
  }
  if (!any(measure(noise.metric, offset) <= visitor.bound())) return;
  const Bits hash = hash_cell(lattice, cell);
  point_in_cell(hash, noise.jitter, offset);
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    offset[a] = splat(static_cast<float>(steps[a])) + (offset[a] - place.fraction[a]);
  }
  visitor.visit(noise.metric, offset, hash);
}

template <int Dims, class Visitor>
HWY_NOINLINE void search_outwards(const WorleyNoise& noise, const Lattice& lattice,
                                  const Place<Dims>& place, Visitor& visitor) {
  Floats to_wall = splat(1);
  for (int a = 0; a < Dims; ++a) {
    to_wall = hn::Min(to_wall, hn::Min(place.fraction[a], splat(1) - place.fraction[a]));
  }
  to_wall += spoilage(place);  // A NaN lane asks for no further ring.
  visit_cell(noise, lattice, place, {0, 0, 0}, visitor);
  for (int ring = 1;; ++ring) {
    const Floats nearest = splat(static_cast<float>(ring - 1)) + to_wall * splat(0.999F);
    if (!any(distance_to_measure(noise.metric, nearest) <= visitor.bound())) return;
    const int deep = Dims == 3 ? ring : 0;
    for (int k = -deep; k <= deep; ++k) {
      for (int j = -ring; j <= ring; ++j) {
        const bool on_face = j == -ring || j == ring || k == -ring || k == ring;
        for (int i = -ring; i <= ring; i += on_face ? 1 : 2 * ring) {
          visit_cell(noise, lattice, place, {i, j, k}, visitor);
        }
      }
    }
  }
}

constexpr int kWidestPatch = 128;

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
    int index[Dims] = {};
    for (int i = 0; i < padded_width(cells); ++i) {
      for (int a = 0; a < Dims; ++a) steps_[a][i] = static_cast<float>(first[a] + index[a]);
      for (int a = 0; a < Dims && ++index[a] == size[a]; ++a) index[a] = 0;
    }

    float least[kCapacity];
    float most[kCapacity];
    for (int i = 0; i < cells; i += kLanes) measure_points(noise, *block.lattice, i, least, most);
    // Every pixel has its points within this measure, and all that are that near have been listed.
    std::partial_sort(most, most + points_needed, most + cells);
    const float reach = most[points_needed - 1];
    if (reach >= hn::GetLane(distance_to_measure(noise.metric, splat(kMargin)))) return false;

    count_ = 0;
    for (int i = 0; i < cells; ++i) {
      if (least[i] > reach) continue;
      for (int a = 0; a < Dims; ++a) {
        steps_[a][count_] = steps_[a][i];
        points_[a][count_] = points_[a][i];
      }
      hashes_[count_++] = hashes_[i];
    }
    return true;
  }

  template <class Visitor>
  HWY_INLINE void search(Metric metric, const Place<Dims>& place, Visitor& visitor) const {
    Floats cell[Dims];
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a) cell[a] = to_float(place.cell[a] - splat_bits(origin_[a]));
    for (int i = 0; i < count_; ++i) {
      Floats offset[Dims];
      TEXKILN_UNROLL
      for (int a = 0; a < Dims; ++a) {
        offset[a] = (splat(steps_[a][i]) - cell[a]) + (splat(points_[a][i]) - place.fraction[a]);
      }
      visitor.visit(metric, offset, splat_bits(hashes_[i]));
    }
  }

  /// The Euclidean f1 of a lattice that is_grid(), by the arithmetic of `search`, but with each
  /// point's squared offsets worked out once for a column and once for a row.
  void nearest_on_grid(const NoiseBlock block, const Patch patch) const {
    constexpr int kRows = 8;
    const auto square = [&](int i, int a, Bits cell, Floats fraction) HWY_ATTR {
      const Floats offset = (splat(steps_[a][i]) - to_float(cell - splat_bits(origin_[a]))) +
                            (splat(points_[a][i]) - fraction);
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

  /// Finds the patch's extent on one axis, in cells from those of its first pixel's terms.
  bool bound_axis(const NoiseBlock& block, const Patch& patch, int a) {
    const AxisTerms& terms = block.terms[a];
    origin_[a] = terms.column_cells[patch.left] + terms.row_cells[patch.top];
    low_[a] = -0.01F;  // For rounding, here and in the pixels' own sums.
    high_[a] = 0.01F;
    const auto add_term = [&](const std::uint32_t* cells, const float* fractions, int count) {
      float low = kInfinity;
      float high = -kInfinity;
      for (int i = 0; i < count; ++i) {
        const float at = static_cast<float>(static_cast<int>(cells[i] - cells[0])) + fractions[i];
        low = at < low ? at : low;
        high = at > high ? at : high;
      }
      low_[a] += low;
      high_[a] += high;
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
                                 float* least, float* most) {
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
    store(measure(noise.metric, near), least + i);
    store(measure(noise.metric, far), most + i);
  }

  std::uint32_t origin_[Dims];
  float low_[Dims];
  float high_[Dims];
  int count_ = 0;
  float steps_[Dims][kCapacity];
  float points_[Dims][kCapacity];
  std::uint32_t hashes_[kCapacity];
};

template <int Dims, int Count>
HWY_INLINE Floats conclude(const WorleyNoise& noise, const Lattice& /*lattice*/,
                           const Place<Dims>& /*place*/, const Nearest<Dims, Count>& nearest) {
  const int rank = Count == 4 && noise.feature == Feature::f3 ? 2 : Count - 1;
  const Floats distance = measure_to_distance(noise.metric, nearest.measures[rank]);
  return Count == 2 && noise.feature == Feature::f2_minus_f1
             ? distance - measure_to_distance(noise.metric, nearest.measures[0])
             : distance;
}

template <int Dims>
HWY_INLINE Floats conclude(const WorleyNoise& noise, const Lattice& lattice,
                           const Place<Dims>& place, const Owner<Dims>& owner) {
  if (noise.feature == Feature::id) return unit_value(owner.hash);
  if (noise.feature != Feature::edge) {
    return hn::Neg(owner.offset[static_cast<int>(noise.feature) - static_cast<int>(Feature::dx)]);
  }
  Border<Dims> border(noise.metric, owner);
  search_outwards(noise, lattice, place, border);
  return hn::Max(border.distance, splat(0));
}

/// The edge in pixels of patches that span about half a cell; 0 if cells are too small for that.
int patch_edge(const NoiseBlock& noise_block) {
  const Block& block = noise_block.block;
  double cells_per_pixel = 0;
  for (int a = 0; a < noise_block.lattice->dims; ++a) {
    const Affine& map = noise_block.lattice->axes[a].map;
    const double step = std::abs(map.slope[0] * (block.x[1] - block.x[0])) +
                        std::abs(map.slope[1] * (block.y[1] - block.y[0]));
    cells_per_pixel = std::max(cells_per_pixel, step);
  }
  if (cells_per_pixel * kRowPadding > 1.5) return 0;
  int edge = kRowPadding;
  while (edge < kWidestPatch && edge * cells_per_pixel < 0.25) edge *= 2;
  return edge;
}

// The arguments are copies, so that the compiler knows no store changes them.
template <int Dims, class Visitor>
void evaluate_patch(const WorleyNoise noise, const Lattice lattice, NoiseBlock block,
                    const Patch patch, const Shortlist<Dims>* shortlist) {
  block.lattice = &lattice;
  for (int y = patch.top; y < patch.bottom; ++y) {
    for (int x = patch.left; x < patch.right; x += kLanes) {
      const Place<Dims> place = locate<Dims>(block, x, y);
      Visitor visitor;
      if (HWY_LIKELY(shortlist != nullptr)) {
        shortlist->search(noise.metric, place, visitor);
      } else {
        // Only copies have their address taken, which keeps the fast search in registers.
        Visitor searcher;
        search_outwards(WorleyNoise(noise), lattice, Place<Dims>(place), searcher);
        visitor = searcher;
      }
      emit(block, x, y, conclude(noise, lattice, place, visitor) + spoilage(place));
    }
  }
}

template <int Dims, class Visitor>
void evaluate(const WorleyNoise& noise, const NoiseBlock& block) {
  const int width = block.block.width;
  const int height = block.block.height;
  const int edge = patch_edge(block);
  const int stride = edge != 0 ? edge : std::max(width, height);
  const bool separable =
      noise.feature == Feature::f1 && noise.metric == Metric::euclidean && block.lattice->is_grid();
  Shortlist<Dims> shortlist;
  for (int top = 0; top < height; top += stride) {
    for (int left = 0; left < width; left += stride) {
      const Patch patch{left, top, std::min(left + stride, width), std::min(top + stride, height)};
      const bool listed = edge != 0 && shortlist.build(noise, block, patch, Visitor::kPointsNeeded);
      if (listed && separable && shortlist.is_short()) {
        shortlist.nearest_on_grid(block, patch);
      } else {
        evaluate_patch<Dims, Visitor>(noise, *block.lattice, block, patch,
                                      listed ? &shortlist : nullptr);
      }
    }
  }
}

template <int Dims>
void evaluate_any(const WorleyNoise& noise, const NoiseBlock& block) {
  switch (noise.feature) {
    case Feature::f1:
      return evaluate<Dims, Nearest<Dims, 1>>(noise, block);
    case Feature::f2:
    case Feature::f2_minus_f1:
      return evaluate<Dims, Nearest<Dims, 2>>(noise, block);
    case Feature::f3:
    case Feature::f4:
      return evaluate<Dims, Nearest<Dims, 4>>(noise, block);
    default:
      return evaluate<Dims, Owner<Dims>>(noise, block);
  }
}

}  // namespace

void worley_noise(const WorleyNoise& noise, const NoiseBlock& block) {
  return block.lattice->dims == 2 ? evaluate_any<2>(noise, block) : evaluate_any<3>(noise, block);
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void texkiln::worley_noise(Simd simd, const WorleyNoise& noise, const NoiseBlock& block) {
  TEXKILN_DISPATCH(simd, worley_noise)(noise, block);
}
#endif
