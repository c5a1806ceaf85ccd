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

/// Visits a point, whose cell is `steps` away from each pixel's own.
template <int Dims, class Visitor>
HWY_INLINE void visit_point(Metric metric, Bits hash, const Floats (&point)[Dims],
                            const Place<Dims>& place, const int (&steps)[3], Visitor& visitor) {
  Floats offset[Dims];
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    offset[a] = splat(static_cast<float>(steps[a])) + (point[a] - place.fraction[a]);
  }
  visitor.visit(metric, offset, hash);
}

/// Whether the cell `steps` away from each pixel's own is near enough to matter to any.
template <int Dims, class Visitor>
HWY_INLINE bool may_matter(Metric metric, const Place<Dims>& place, const int (&steps)[3],
                           const Visitor& visitor) {
  Floats offset[Dims];
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    const Floats to_side = splat(steps[a] < 0 ? 1.0F : 0.0F) - place.fraction[a];
    offset[a] = steps[a] == 0 ? splat(0) : splat(static_cast<float>(steps[a])) + to_side;
  }
  return any(measure(metric, offset) <= visitor.bound());
}

/// Whether a ring of cells, of which the pixels' own is number 0, may matter to any.
template <int Dims, class Visitor>
HWY_INLINE bool reaches_ring(Metric metric, const Place<Dims>& place, int ring,
                             const Visitor& visitor) {
  Floats to_wall = splat(1);
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    to_wall = hn::Min(to_wall, hn::Min(place.fraction[a], splat(1) - place.fraction[a]));
  }
  to_wall += spoilage(place);  // A NaN lane asks for no further ring.
  const Floats nearest = splat(static_cast<float>(ring - 1)) + to_wall * splat(0.999F);
  return any(distance_to_measure(metric, nearest) <= visitor.bound());
}

/// From the second ring on. The arguments are copies, so that they can stay in registers here and
/// in the caller.
template <int Dims, class Visitor>
HWY_NOINLINE Visitor search_outwards(const WorleyNoise noise, const Lattice& lattice,
                                     const Place<Dims> place, Visitor visitor) {
  for (int ring = 2; reaches_ring(noise.metric, place, ring, visitor); ++ring) {
    const int deep = Dims == 3 ? ring : 0;
    for (int k = -deep; k <= deep; ++k) {
      for (int j = -ring; j <= ring; ++j) {
        if (!may_matter(noise.metric, place, {0, j, k}, visitor)) continue;
        const bool on_face = j == -ring || j == ring || k == -ring || k == ring;
        for (int i = -ring; i <= ring; i += on_face ? 1 : 2 * ring) {
          const int steps[3] = {i, j, k};
          if (!may_matter(noise.metric, place, steps, visitor)) continue;
          Bits cell[Dims];
          TEXKILN_UNROLL
          for (int a = 0; a < Dims; ++a) cell[a] = place.cell[a] + splat_bits(steps[a]);
          const Bits hash = hash_cell(lattice, cell);
          Floats point[Dims];
          point_in_cell(hash, noise.jitter, point);
          visit_point(noise.metric, hash, point, place, steps, visitor);
        }
      }
    }
  }
  return visitor;
}

/// The points of the pixels' own cells and of the first ring round them. They are kept for as long
/// as the pixels, going down a column, stay in those cells.
template <int Dims>
class Neighbourhood {
 public:
  HWY_INLINE Neighbourhood() : is_known_{} {}

  template <class Visitor>
  HWY_INLINE Visitor search(const WorleyNoise& noise, const Lattice& lattice,
                            const Place<Dims>& place, Visitor visitor) {
    if (cells_.changed(place.cell)) move_to(lattice, place);
    // Between them the pixels of a vector need nearly all nine cells of a layer, so asking about
    // each would cost more than it saves.
    for (int layer = 0; layer < kLayers; ++layer) {
      const int k = layer == 2 ? -1 : layer;
      if (k != 0 && !may_matter(noise.metric, place, {0, 0, k}, visitor)) continue;
      if (!is_known_[layer]) find_points(noise, lattice, layer, k);
      TEXKILN_UNROLL
      for (int n = 0; n < 9; ++n) {
        visit_point(noise.metric, hashes_[layer][n], points_[layer][n], place,
                    {n % 3 - 1, n / 3 - 1, k}, visitor);
      }
    }
    if (!reaches_ring(noise.metric, place, 2, visitor)) return visitor;
    return search_outwards(noise, lattice, place, visitor);
  }

 private:
  static constexpr int kLayers = Dims == 2 ? 1 : 3;

  HWY_INLINE void move_to(const Lattice& lattice, const Place<Dims>& place) {
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a) {
      TEXKILN_UNROLL
      for (int i = 0; i < 3; ++i) {
        const Bits cell = place.cell[a] + splat_bits(i - 1);
        keys_[a][i] = hash_axis(lattice, a, wrap_cell(cell, lattice.axes[a].period));
      }
    }
    for (bool& is_known : is_known_) is_known = false;
  }

  HWY_INLINE void find_points(const WorleyNoise& noise, const Lattice& lattice, int layer, int k) {
    TEXKILN_UNROLL
    for (int n = 0; n < 9; ++n) {
      Bits axes = keys_[0][n % 3] ^ keys_[1][n / 3];
      if constexpr (Dims == 3) axes = axes ^ keys_[2][k + 1];
      hashes_[layer][n] = finish_hash(lattice, axes);
      point_in_cell(hashes_[layer][n], noise.jitter, points_[layer][n]);
    }
    is_known_[layer] = true;
  }

  ChangeDetector<Dims> cells_;
  Bits keys_[Dims][3];
  Bits hashes_[kLayers][9];
  Floats points_[kLayers][9][Dims];
  bool is_known_[kLayers];
};

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
