// Simplex noise (Ken Perlin, 2001) in two to four dimensions, and its smooth variant, which has
// the same lattice and the wider reach that OpenSimplex2S describes.
#include "kernels/noise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simplex_noise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/near_cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

// The vertices that can reach a point, as steps along the skewed axes from its cell's corner. The
// axes are listed from the one on which the point has the largest fraction to the smallest.
template <int Dims, bool Smooth>
struct Shape {
  static constexpr int kVertices = Dims + 1;
  static constexpr float kRadiusSquared = 0.5F;
  static constexpr int step(int vertex, int order) { return order < vertex ? 1 : 0; }
};

template <>
struct Shape<2, true> {
  static constexpr int kVertices = 6;
  static constexpr float kRadiusSquared = 2.0F / 3;
  static constexpr int kSteps[kVertices][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, -1}, {2, 1}};
  static constexpr int step(int vertex, int order) { return kSteps[vertex][order]; }
};

template <>
struct Shape<3, true> {
  static constexpr int kVertices = 16;
  static constexpr float kRadiusSquared = 0.75F;
  static constexpr int kSteps[kVertices][3] = {
      {0, -1, -1}, {0, -1, 0}, {0, 0, -1}, {0, 0, 0}, {0, 0, 1}, {0, 1, 0}, {0, 1, 1}, {1, 0, -1},
      {1, 0, 0},   {1, 0, 1},  {1, 1, 0},  {1, 1, 1}, {1, 2, 1}, {2, 1, 0}, {2, 1, 1}, {2, 2, 1}};
  static constexpr int step(int vertex, int order) { return kSteps[vertex][order]; }
};

/// From skewed axes to ordinary space: subtracts (1 − 1/√(n + 1))/n of the sum.
template <int Dims>
HWY_INLINE void unskew(Floats (&point)[Dims]) {
  constexpr float kShare = Dims == 2 ? 0.211324865F : Dims == 3 ? 1.0F / 6 : 0.138196601F;
  Floats sum = point[0];
  TEXKILN_UNROLL
  for (int a = 1; a < Dims; ++a) sum += point[a];
  sum *= splat(kShare);
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) point[a] -= sum;
}

// The rectangular form. In 2D a box is one edge wide and two rows of vertices high; in 3D the
// lattice is body-centred cubic, and the box is its cube. Vertices lie on half-steps of the box.

template <int Dims>
HWY_INLINE void box_to_skewed(Floats (&p)[Dims]) {
  const Floats x = p[0];
  const Floats y = p[1];
  if constexpr (Dims == 2) {
    p[0] = x + y;
    p[1] = y + y;
  } else {
    p[0] = y + p[2];
    p[1] = x + p[2];
    p[2] = x + y;
  }
}

template <int Dims>
HWY_INLINE void skewed_to_half_steps(Bits (&v)[Dims]) {
  if constexpr (Dims == 2) {
    v[0] = v[0] + v[0] - v[1];
  } else {
    const Bits sum = v[0] + v[1] + v[2];
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a) v[a] = sum - v[a] - v[a];
  }
}

/// Turns a place in boxes into a cell corner in half-steps and fractions along the skewed axes.
template <int Dims>
HWY_INLINE void enter_skewed_cell(Place<Dims>& place) {
  box_to_skewed(place.fraction);
  Bits corner[Dims];
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    const Floats whole = hn::Floor(place.fraction[a]);
    place.fraction[a] -= whole;
    corner[a] = to_integer(whole);
  }
  skewed_to_half_steps(corner);
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) place.cell[a] = place.cell[a] + place.cell[a] + corner[a];
}

/// The cell on each axis, and then one more key that says which simplex of the cell it is: two bits
/// an axis, counting the axes with a larger fraction. Ties favour the later axis.
template <int Dims>
HWY_INLINE void identify_simplex(const Place<Dims>& place, Bits (&keys)[Dims + 1]) {
  Bits orders = hn::Zero(kBits);
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    keys[a] = place.cell[a];
    TEXKILN_UNROLL
    for (int b = a + 1; b < Dims; ++b) {
      const auto larger = hn::RebindMask(kBits, place.fraction[a] > place.fraction[b]);
      orders += hn::IfThenElse(larger, splat_bits(1U << 2 * b), splat_bits(1U << 2 * a));
    }
  }
  keys[Dims] = orders;
}

template <int Dims>
struct Vertex {
  Floats position[Dims];  ///< From the cell's corner, in ordinary space.
  Floats gradient[Dims];
};

template <int Dims, class S>
HWY_INLINE Vertex<Dims> find_vertex(const SimplexNoise& noise, const Lattice& lattice,
                                    const Bits (&keys)[Dims + 1], int index) {
  Vertex<Dims> vertex;
  Bits point[Dims];
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    point[a] = splat_bits(S::step(index, 0));
    TEXKILN_UNROLL
    for (int order = 1; order < Dims; ++order) {
      if (S::step(index, order) == S::step(index, 0)) continue;
      const auto here = (keys[Dims] & splat_bits(3U << 2 * a)) == splat_bits(order << 2 * a);
      point[a] = hn::IfThenElse(here, splat_bits(S::step(index, order)), point[a]);
    }
    vertex.position[a] = to_float(point[a]);
  }
  unskew(vertex.position);
  if constexpr (Dims < 4) {
    if (noise.rectangular) skewed_to_half_steps(point);
  }
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) point[a] += keys[a];

  simplex_gradient(noise, hash_cell(lattice, point, 2), vertex.gradient);
  return vertex;
}

/// The usual simplex noise in 2D, as near_cells-inl.h takes it. The arithmetic is `evaluate`'s.
struct PlainSimplex {
  float scale;

  HWY_INLINE Floats operator()(const Floats (&fractions)[2], const Corners<2>& corners) const {
    const Mask along_x = fractions[0] > fractions[1];
    Floats point[2] = {fractions[0], fractions[1]};
    Floats side[2] = {splat(1), splat(0)};
    Floats far[2] = {splat(1), splat(1)};
    unskew(point);
    unskew(side);
    unskew(far);
    const auto& gradients = corners.gradients;
    const Floats from_side[2] = {point[0] - choose(along_x, side[0], side[1]),
                                 point[1] - choose(along_x, side[1], side[0])};
    const Floats side_gradient[2] = {choose(along_x, gradients[1][0], gradients[2][0]),
                                     choose(along_x, gradients[1][1], gradients[2][1])};
    const Floats from_far[2] = {point[0] - far[0], point[1] - far[1]};
    return (splat(0) + of_vertex(point, gradients[0]) + of_vertex(from_side, side_gradient) +
            of_vertex(from_far, gradients[3])) *
           splat(scale);
  }

  static HWY_INLINE Floats of_vertex(const Floats (&d)[2], const Floats (&gradient)[2]) {
    const Floats t = hn::Max(splat(Shape<2, false>::kRadiusSquared) - dot(d, d), splat(0));
    const Floats t2 = t * t;
    return t2 * t2 * dot(gradient, d);
  }
};

// The arguments are copies, so that the compiler knows no store changes them.
template <int Dims, bool Smooth, bool Derivative = false>
void evaluate(const SimplexNoise noise, const Lattice lattice, NoiseBlock block) {
  using S = Shape<Dims, Smooth>;
  block.lattice = &lattice;
  Floats direction[Dims];
  for (int a = 0; a < Dims; ++a) direction[a] = splat(noise.direction[a]);
  if constexpr (Dims < 4) {
    if (noise.rectangular) box_to_skewed(direction);
  }
  unskew(direction);

  struct InCell {
    Floats position[Dims];  ///< From the cell's corner, in ordinary space.
  };
  struct Simplex {
    Vertex<Dims> vertices[S::kVertices];
  };
  walk_columns<InCell, Simplex, Dims + 1>(
      block,
      [&](int x, int y, InCell& point, Bits(&keys)[Dims + 1]) HWY_ATTR {
        Place<Dims> place = locate<Dims>(block, x, y);
        if constexpr (Dims < 4) {
          if (noise.rectangular) enter_skewed_cell(place);
        }
        identify_simplex(place, keys);
        unskew(place.fraction);
        TEXKILN_UNROLL
        for (int a = 0; a < Dims; ++a) point.position[a] = place.fraction[a];
      },
      [&](const Bits(&keys)[Dims + 1], Simplex& simplex) HWY_ATTR {
        _Pragma("GCC unroll 4") for (int v = 0; v < S::kVertices; ++v) {
          simplex.vertices[v] = find_vertex<Dims, S>(noise, lattice, keys, v);
        }
      },
      [&](const InCell& point, const Simplex& simplex) HWY_ATTR {
        Floats sum = splat(0);
        _Pragma("GCC unroll 4") for (int v = 0; v < S::kVertices; ++v) {
          const Vertex<Dims>& vertex = simplex.vertices[v];
          Floats d[Dims];
          TEXKILN_UNROLL
          for (int a = 0; a < Dims; ++a) d[a] = point.position[a] - vertex.position[a];
          // Whatever Max makes of a NaN, the ramp carries it into the sum.
          const Floats t = hn::Max(splat(S::kRadiusSquared) - dot(d, d), splat(0));
          const Floats t2 = t * t;
          const Floats ramp = dot(vertex.gradient, d);
          if constexpr (Derivative) {
            sum += t2 *
                   (t2 * dot(vertex.gradient, direction) - splat(8) * t * dot(d, direction) * ramp);
          } else {
            sum += t2 * t2 * ramp;
          }
        }
        return sum * splat(noise.scale);
      });
}

template <int Dims = 2>
void evaluate_any(const SimplexNoise& noise, const NoiseBlock& block) {
  if (block.lattice->dims > Dims) {
    if constexpr (Dims < kMaxDims) evaluate_any<Dims + 1>(noise, block);
  } else if (noise.derivative) {
    evaluate<Dims, false, true>(noise, *block.lattice, block);
  } else if (!noise.smooth) {
    evaluate<Dims, false>(noise, *block.lattice, block);
  } else if constexpr (Dims < 4) {
    evaluate<Dims, true>(noise, *block.lattice, block);
  }
}

}  // namespace

void simplex_noise(const SimplexNoise& noise, const NoiseBlock& block) {
  const Lattice& lattice = *block.lattice;
  const bool wraps =
      noise.rectangular || lattice.axes[0].period != 0 || lattice.axes[1].period != 0;
  if (lattice.dims == 2 && lattice.seeded_axis < 0 && !wraps && !noise.smooth && !noise.grid8 &&
      !noise.derivative)
    return walk_near_cells<2>(PlainSimplex{noise.scale}, block);
  evaluate_any(noise, block);
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void texkiln::simplex_noise(Simd simd, const SimplexNoise& noise, const NoiseBlock& block) {
  TEXKILN_DISPATCH(simd, simplex_noise)(noise, block);
}
#endif
