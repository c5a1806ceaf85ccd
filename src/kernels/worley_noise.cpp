// Worley's cellular noise (1996), equal to a search of every point.
//
// It uses a shortlist where it can and rings elsewhere. The two searches compute each offset in the
// same way, and so give the same bits.
#include <algorithm>
#include <cmath>
#include <type_traits>

#include "kernels/noise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/worley_noise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/worley_rings-inl.h"
#include "kernels/worley_shortlist-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

using Feature = WorleyNoise::Feature;

template <int Dims, int Count>
HWY_INLINE Floats feature_of(Metric metric, Feature feature, const Nearest<Dims, Count>& nearest) {
  const int rank = Count == 4 && feature == Feature::f3 ? 2 : Count - 1;
  const Floats distance = measure_to_distance(metric, nearest.measures[rank]);
  return Count == 2 && feature == Feature::f2_minus_f1
             ? distance - measure_to_distance(metric, nearest.measures[0])
             : distance;
}

/// Any but `edge`.
template <int Dims>
HWY_INLINE Floats feature_of(Metric metric, Feature feature, const Owner<Dims>& owner) {
  if (feature == Feature::f1) return measure_to_distance(metric, owner.nearest);
  if (feature == Feature::id) return unit_value(owner.hash);
  return hn::Neg(feature == Feature::dx   ? owner.offset[0]
                 : feature == Feature::dy ? owner.offset[1]
                                          : owner.offset[Dims - 1]);
}

template <int Dims>
HWY_INLINE Floats edge_of(const WorleyNoise& noise, const Lattice& lattice,
                          const Place<Dims>& place, const Shortlist<Dims>* shortlist,
                          Neighbourhood<Dims>& neighbourhood, const Owner<Dims>& owner) {
  Border<Dims> border(noise.metric, owner);
  if (shortlist != nullptr) shortlist->search(noise.metric, place, border);
  if (shortlist == nullptr || !shortlist->search_on(noise.metric, place, border)) {
    border = neighbourhood.search(noise, lattice, place, border);
  }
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
                    const std::span<const WorleyExtra> extras, const Patch patch,
                    const Shortlist<Dims>* shortlist) {
  block.lattice = &lattice;
  Neighbourhood<Dims> neighbourhood;
  for (int x = patch.left; x < patch.right; x += kLanes) {
    for (int y = patch.top; y < patch.bottom; ++y) {
      const Place<Dims> place = locate<Dims>(block, x, y);
      Visitor visitor;
      if (HWY_LIKELY(shortlist != nullptr)) {
        shortlist->search(noise.metric, place, visitor);
      } else {
        visitor = neighbourhood.search(noise, lattice, place, visitor);
      }
      const Floats spoilt = spoilage(place);
      if constexpr (std::is_same_v<Visitor, Owner<Dims>>) {
        for (const WorleyExtra& extra : extras) {
          store(splat(0) + (feature_of(noise.metric, extra.feature, visitor) + spoilt),
                extra.out.row(y) + x);
        }
        if (noise.feature == Feature::edge) {
          emit(block, x, y,
               edge_of(noise, lattice, place, shortlist, neighbourhood, visitor) + spoilt);
          continue;
        }
      }
      emit(block, x, y, feature_of(noise.metric, noise.feature, visitor) + spoilt);
    }
  }
}

template <int Dims, class Visitor>
void evaluate(const WorleyNoise& noise, const NoiseBlock& block,
              std::span<const WorleyExtra> extras = {}) {
  const int width = block.block.width;
  const int height = block.block.height;
  const int edge = block.lattice->seeded_axis < 0 ? patch_edge(block) : 0;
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
        evaluate_patch<Dims, Visitor>(noise, *block.lattice, block, extras, patch,
                                      listed ? &shortlist : nullptr);
      }
    }
  }
}

template <int Dims>
void evaluate_any(const WorleyNoise& noise, const NoiseBlock& block,
                  std::span<const WorleyExtra> extras) {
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
      return evaluate<Dims, Owner<Dims>>(noise, block, extras);
  }
}

}  // namespace

void worley_noise(const WorleyNoise& noise, const NoiseBlock& block,
                  std::span<const WorleyExtra> extras) {
  return block.lattice->dims == 2 ? evaluate_any<2>(noise, block, extras)
                                  : evaluate_any<3>(noise, block, extras);
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void texkiln::worley_noise(Simd simd, const WorleyNoise& noise, const NoiseBlock& block,
                           std::span<const WorleyExtra> extras) {
  TEXKILN_DISPATCH(simd, worley_noise)(noise, block, extras);
}
#endif
