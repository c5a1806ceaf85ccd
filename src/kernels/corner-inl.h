// What stands at the corners of a cell in value and Perlin noise, and how it is blended.
#if defined(TEXKILN_KERNELS_CORNER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXKILN_KERNELS_CORNER_INL_H
#undef TEXKILN_KERNELS_CORNER_INL_H
#else
#define TEXKILN_KERNELS_CORNER_INL_H
#endif

#include "kernels/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

using Kind = CornerNoise::Kind;

HWY_INLINE Floats lerp(Floats a, Floats b, Floats weight) { return a + (b - a) * weight; }

/// The weight of the far corner.
HWY_INLINE Floats fade(Interpolation interpolation, Floats t) {
  if (HWY_LIKELY(interpolation == Interpolation::quintic)) {
    return t * t * t * polynomial(t, 10.0F, -15.0F, 6.0F);
  }
  if (interpolation == Interpolation::smoothstep) return t * t * polynomial(t, 3.0F, -2.0F);
  if (interpolation == Interpolation::linear) return t;
  const Floats sine = sine_of_reduced(t * splat(0.25F));  // (1 − cos πt)/2 is sin²(πt/2).
  return sine * sine;
}

HWY_INLINE Floats fade_slope(Interpolation interpolation, Floats t) {
  const Floats hump = t * (splat(1) - t);
  if (interpolation == Interpolation::quintic) return splat(30) * hump * hump;
  if (interpolation == Interpolation::smoothstep) return splat(6) * hump;
  if (interpolation == Interpolation::linear) return splat(1);
  return splat(kPi / 2) * sine_of_reduced(t * splat(0.5F));
}

/// The work on one axis that the corners of a cell share: [0] for the near side, [1] for the far.
template <Kind K>
HWY_INLINE void key_axis(const Lattice& lattice, int axis, Bits cell, Bits (&keys)[2]) {
  const std::uint32_t period = lattice.axes[axis].period;
  if (const Bits near = wrap_near_cell(cell, period);
      K != Kind::improved_perlin && period != 0 && HWY_LIKELY(all_below(near, period))) {
    const Bits next = near + splat_bits(1);
    keys[0] = hash_axis(lattice, axis, near);
    keys[1] = hash_axis(lattice, axis, hn::Min(next, next - splat_bits(period)));
    return;
  }
  TEXKILN_UNROLL
  for (int side = 0; side < 2; ++side) {
    const Bits moved = cell + splat_bits(side);
    keys[side] = K == Kind::improved_perlin ? moved & splat_bits(255)
                                            : hash_axis(lattice, axis, wrap_cell(moved, period));
  }
}

/// The gradient at one corner, whose bit a says which side of axis a it is on. Value noise has its
/// value in gradient[0].
template <Kind K, int Dims>
HWY_INLINE void corner_at(const CornerNoise& noise, const Lattice& lattice,
                          const Bits (&keys)[Dims][2], int corner, Floats (&gradient)[Dims]) {
  if constexpr (K == Kind::improved_perlin) {
    // Ken Perlin, "Improving Noise", 2002: the twelve edges, four of them twice.
    static constexpr float kEdges[3][16] = {{1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0, 1, 0, -1, 0},
                                            {1, 1, -1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1},
                                            {0, 0, 0, 0, 1, 1, -1, -1, 1, 1, -1, -1, 0, 1, 0, -1}};
    Ints hash = hn::Zero(kInts);
    for (int a = 0; a < Dims; ++a) {
      hash = hn::GatherIndex(kInts, noise.permutation, hash + as_signed(keys[a][corner >> a & 1]));
    }
    for (int a = 0; a < Dims; ++a) {
      gradient[a] = hn::GatherIndex(kFloats, kEdges[a], hash & hn::Set(kInts, 15));
    }
  } else {
    Bits axes = keys[0][corner & 1];
    TEXKILN_UNROLL
    for (int a = 1; a < Dims; ++a) axes = axes ^ keys[a][corner >> a & 1];
    const Bits hash = finish_hash(lattice, axes);
    if constexpr (K == Kind::value) {
      gradient[0] = signed_value(hash);
    } else {
      gradient_of<Dims>(hash, gradient);
    }
  }
}

template <int Dims>
struct Corners {
  Floats gradients[1 << Dims][Dims];
};

template <Kind K, int Dims>
HWY_INLINE void find_corners(const CornerNoise& noise, const Lattice& lattice,
                             const Bits (&cell)[Dims], Corners<Dims>& corners) {
  Bits keys[Dims][2];
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) key_axis<K>(lattice, a, cell[a], keys[a]);
  _Pragma("GCC unroll 8") for (int corner = 0; corner < 1 << Dims; ++corner) {
    corner_at<K, Dims>(noise, lattice, keys, corner, corners.gradients[corner]);
  }
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
