// The search that suits any pixels: ring after ring of cells round each one, until no further cell
// can hold a point that matters.
#if defined(TEXKILN_KERNELS_WORLEY_RINGS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXKILN_KERNELS_WORLEY_RINGS_INL_H
#undef TEXKILN_KERNELS_WORLEY_RINGS_INL_H
#else
#define TEXKILN_KERNELS_WORLEY_RINGS_INL_H
#endif

#include "kernels/worley-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

/// Visits the point with this hash, whose cell is `steps` away from each pixel's own.
template <int Dims, class Visitor>
HWY_INLINE void visit_point(const WorleyNoise& noise, Bits hash, const Place<Dims>& place,
                            const int (&steps)[3], Visitor& visitor) {
  Floats offset[Dims];
  point_in_cell(hash, noise.jitter, offset);
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    offset[a] = splat(static_cast<float>(steps[a])) + (offset[a] - place.fraction[a]);
  }
  visitor.visit(noise.metric, offset, hash);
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
  visit_point(noise, hash_cell(lattice, cell), place, steps, visitor);
}

/// Visits each pixel's own cell and the eight round it. Between them the pixels of a vector need
/// nearly all nine, so asking first would cost more than it saves.
template <class Visitor>
HWY_INLINE void visit_nine_cells(const WorleyNoise& noise, const Lattice& lattice,
                                 const Place<2>& place, Visitor& visitor) {
  const auto key = [&](int a, int step) HWY_ATTR {
    return hash_axis(lattice, a,
                     wrap_cell(place.cell[a] + splat_bits(step), lattice.axes[a].period));
  };
  const Bits columns[3] = {key(0, -1), key(0, 0), key(0, 1)};
  for (int j = -1; j <= 1; ++j) {
    const Bits row = key(1, j);
    TEXKILN_UNROLL
    for (int i = -1; i <= 1; ++i) {
      visit_point(noise, finish_hash(lattice, columns[i + 1] ^ row), place, {i, j, 0}, visitor);
    }
  }
}

// The arguments are copies, so that they can stay in registers here and in the caller.
template <int Dims, class Visitor>
HWY_NOINLINE Visitor search_outwards(const WorleyNoise noise, const Lattice& lattice,
                                     const Place<Dims> place, Visitor visitor) {
  Floats to_wall = splat(1);
  for (int a = 0; a < Dims; ++a) {
    to_wall = hn::Min(to_wall, hn::Min(place.fraction[a], splat(1) - place.fraction[a]));
  }
  to_wall += spoilage(place);  // A NaN lane asks for no further ring.
  if constexpr (Dims == 2) {
    visit_nine_cells(noise, lattice, place, visitor);
  } else {
    visit_cell(noise, lattice, place, {0, 0, 0}, visitor);
  }
  for (int ring = Dims == 2 ? 2 : 1;; ++ring) {
    const Floats nearest = splat(static_cast<float>(ring - 1)) + to_wall * splat(0.999F);
    if (!any(distance_to_measure(noise.metric, nearest) <= visitor.bound())) return visitor;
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

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
