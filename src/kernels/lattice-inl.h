// What the noise kernels share: finding cells, hashing them, and turning hashes into gradients.
#if defined(TEXKILN_KERNELS_LATTICE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXKILN_KERNELS_LATTICE_INL_H
#undef TEXKILN_KERNELS_LATTICE_INL_H
#else
#define TEXKILN_KERNELS_LATTICE_INL_H
#endif

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/math-inl.h"
#include "kernels/noise.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

template <int Dims>
struct Place {
  Bits cell[Dims];
  Floats fraction[Dims];  ///< In [0, 1].
};

/// The most, along any axis, that a pixel is from its diagonal neighbour before displacement.
HWY_INLINE double cells_per_pixel(const NoiseBlock& noise_block) {
  const Block& block = noise_block.block;
  double most = 0;
  for (int a = 0; a < noise_block.lattice->dims; ++a) {
    const Affine& map = noise_block.lattice->axes[a].map;
    most = std::max(most, std::abs(map.slope[0] * (block.x[1] - block.x[0])) +
                              std::abs(map.slope[1] * (block.y[1] - block.y[0])));
  }
  return most;
}

/// In cells from those of its column and row, the vector of pixels at column x of row y.
HWY_INLINE Floats along_axis(const NoiseBlock& block, int axis, int x, int y) {
  const AxisTerms& terms = block.terms[axis];
  return load(terms.column_fractions + x) + splat(terms.row_fractions[y]) +
         load(terms.displacement.row(y) + x) * splat(block.lattice->axes[axis].displacement_scale);
}

/// The vector of pixels that starts at column x of row y.
template <int Dims>
HWY_INLINE Place<Dims> locate(const NoiseBlock& block, int x, int y) {
  Place<Dims> place;
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    const AxisTerms& terms = block.terms[a];
    const Floats sum = along_axis(block, a, x, y);
    const Floats whole = hn::Floor(sum);
    place.fraction[a] = sum - whole;
    place.cell[a] = load(terms.column_cells + y * terms.cell_stride + x) +
                    splat_bits(terms.row_cells[y]) + to_integer(whole);
  }
  return place;
}

HWY_INLINE void emit(const NoiseBlock& block, int x, int y, Floats noise) {
  store(load(block.addend.row(y) + x) + splat(block.weight) * noise, block.out.row(y) + x);
}

/// 0, or NaN where a displacement was not finite. For results that would otherwise hide that.
template <int Dims>
HWY_INLINE Floats spoilage(const Place<Dims>& place) {
  Floats sum = place.fraction[0];
  TEXKILN_UNROLL
  for (int a = 1; a < Dims; ++a) sum += place.fraction[a];
  return sum * splat(0);
}

/// Going down a column, pixels mostly stay in the cells of the row above. Kernels then keep what
/// they derived from those cells, which skips most hashing even behind a warp.
template <int Count>
class ChangeDetector {
 public:
  HWY_INLINE ChangeDetector() {
    TEXKILN_UNROLL
    for (int i = 0; i < Count; ++i) last_[i] = hn::Zero(kBits);
  }

  /// True at the first call, and whenever the keys are not those of the last.
  HWY_INLINE bool changed(const Bits (&keys)[Count]) {
    Bits difference = keys[0] ^ last_[0];
    TEXKILN_UNROLL
    for (int i = 1; i < Count; ++i) difference = difference | (keys[i] ^ last_[i]);
    TEXKILN_UNROLL
    for (int i = 0; i < Count; ++i) last_[i] = keys[i];
    const int is_same = hn::AllTrue(kBits, difference == hn::Zero(kBits)) ? 1 : 0;
    return (is_same & std::exchange(has_last_, 1)) == 0;
  }

 private:
  Bits last_[Count];
  int has_last_ = 0;
};

/// Emits a noise over a block, a part of a column at a time:
///   place(x, y, point, keys)  finds a vector of pixels, and the keys of their cells;
///   derive(keys, cell)        is called only where those change;
///   shade(point, cell)        gives the noise.
/// As three short loops, they have no branch to mispredict, and many rows are in flight at once.
template <class Point, class Cell, int Keys, class Placer, class Deriver, class Shader>
HWY_INLINE void walk_columns(const NoiseBlock& block, const Placer& place, const Deriver& derive,
                             const Shader& shade) {
  constexpr int kCacheBytes = 32 << 10;
  constexpr int kRows = HWY_MIN(32, kCacheBytes / (sizeof(Point) + sizeof(Cell)));
  Point points[kRows];
  Bits keys[kRows + 1][Keys];
  Cell cells[kRows + 1];  // The first is that of the row before.
  int cell_of[kRows];
  ChangeDetector<Keys> detector;
  for (int x = 0; x < block.block.width; x += kLanes) {
    for (int top = 0; top < block.block.height; top += kRows) {
      const int rows = HWY_MIN(kRows, block.block.height - top);
      int count = 0;
      for (int i = 0; i < rows; ++i) {
        Bits own[Keys];
        place(x, top + i, points[i], own);
        TEXKILN_UNROLL
        for (int k = 0; k < Keys; ++k) keys[count][k] = own[k];
        cell_of[i] = count += detector.changed(own) ? 1 : 0;
      }
      for (int i = 0; i < count; ++i) derive(keys[i], cells[i + 1]);
      for (int i = 0; i < rows; ++i) emit(block, x, top + i, shade(points[i], cells[cell_of[i]]));
      if (count > 0) cells[0] = cells[count];
    }
  }
}

HWY_INLINE bool all_below(Bits values, std::uint32_t limit) {
  return hn::AllTrue(kBits, hn::Min(values, splat_bits(limit - 1)) == values);
}

/// As wrap_cell for cells within a period of their place, as most are. Others end up past the
/// period: without a sign, a negative number is a large one.
HWY_INLINE Bits wrap_near_cell(Bits cell, std::uint32_t period) {
  const Bits raised = hn::Min(cell, cell + splat_bits(period));
  return hn::Min(raised, raised - splat_bits(period));
}

/// A signed cell number modulo a period; 0 leaves it alone.
HWY_INLINE Bits wrap_cell(Bits cell, std::uint32_t period) {
  if (period == 0) return cell;
  if (const Bits near = wrap_near_cell(cell, period); HWY_LIKELY(all_below(near, period)))
    return near;

  const Floats turns = hn::Floor(to_float(cell) * splat(1 / static_cast<float>(period)));
  const Ints size = as_signed(splat_bits(period));
  Ints rest = as_signed(cell - to_integer(turns) * splat_bits(period));
  rest = hn::IfThenElse(rest < hn::Zero(kInts), rest + size, rest);
  return hn::BitCast(kBits, hn::IfThenElse(rest < size, rest, rest - size));
}

// The hash of a lattice point is finish_hash of the XOR of one hash_axis for each axis. The
// multipliers of the last two steps are those of Chris Wellons's lowbias32 mixer.

HWY_INLINE Bits hash_axis(const Lattice& lattice, int axis, Bits wrapped_cell) {
  constexpr std::uint32_t kMultipliers[kMaxDims] = {0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F};
  const Bits bits = wrapped_cell * splat_bits(kMultipliers[axis]) + splat_bits(lattice.salts[axis]);
  return bits ^ hn::ShiftRight<16>(bits);
}

/// The top bits of the result are the best mixed.
HWY_INLINE Bits finish_hash(const Lattice& lattice, Bits axes) {
  const Bits bits = (axes ^ splat_bits(lattice.salts[kMaxDims])) * splat_bits(0x7FEB352D);
  return (bits ^ hn::ShiftRight<15>(bits)) * splat_bits(0x846CA68B);
}

/// Another hash of the same point.
HWY_INLINE Bits next_hash(Bits hash) {
  return (hash ^ hn::ShiftRight<16>(hash)) * splat_bits(0x2C1B3C6D) + splat_bits(0x297A2D39);
}

/// Along each axis the cells repeat after `period_factor` periods of the lattice.
template <int Dims>
HWY_INLINE Bits hash_cell(const Lattice& lattice, const Bits (&cell)[Dims],
                          std::uint32_t period_factor = 1) {
  Bits axes = hn::Zero(kBits);
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    axes = axes ^ hash_axis(lattice, a, wrap_cell(cell[a], lattice.axes[a].period * period_factor));
  }
  return finish_hash(lattice, axes);
}

/// In [-1, 1].
HWY_INLINE Floats signed_value(Bits hash) { return to_float(hash) * splat(0x1p-31F); }

/// In [0, 1).
HWY_INLINE Floats unit_value(Bits hash) {
  return to_float(hn::ShiftRight<8>(hash)) * splat(0x1p-24F);
}

/// One of the first eight entries of a table of sixteen.
HWY_INLINE Floats look_up(const float (&table)[16], Bits index) {
#if HWY_MAX_BYTES >= 32
  return hn::TableLookupLanes(load(table), hn::IndicesFromVec(kFloats, as_signed(index)));
#else
  return hn::GatherIndex(kFloats, table, as_signed(index));
#endif
}

/// Negated where the hash's bit 31 - Skip is set.
template <int Skip>
HWY_INLINE Floats flip(Floats value, Bits hash) {
  return from_bits(bits_of(value) ^ (hn::ShiftLeft<Skip>(hash) & splat_bits(0x80000000)));
}

/// 1D: a slope in [-1, 1]. 2D: 32 evenly spread unit vectors, none along an axis or diagonal.
/// 3D and 4D: the midpoints of the 12 or 32 edges of the cube, all equally likely.
template <int Dims>
HWY_INLINE void gradient_of(Bits hash, Floats (&gradient)[Dims]) {
  if constexpr (Dims == 1) {
    gradient[0] = signed_value(hash);
  } else if constexpr (Dims == 2) {
    // cos((k + ½)·π/16); the sines are the same in reverse.
    static constexpr float kCosines[16] = {0.995184727F, 0.956940336F, 0.881921264F, 0.773010453F,
                                           0.634393284F, 0.471396737F, 0.290284677F, 0.0980171403F};
    static constexpr float kSines[16] = {kCosines[7], kCosines[6], kCosines[5], kCosines[4],
                                         kCosines[3], kCosines[2], kCosines[1], kCosines[0]};
    if constexpr (kLanes == 16) {
      // A vector holds the cosines with both signs, so the next bit can be part of the index.
      const Bits lane = hn::Iota(kBits, 0);
      const Floats cosines = flip<31>(look_up(kCosines, hn::ShiftRight<1>(lane)), lane);
      const Floats sines = look_up(kSines, hn::ShiftRight<1>(lane));
      const auto index = hn::IndicesFromVec(kFloats, as_signed(hn::ShiftRight<28>(hash)));
      gradient[0] = hn::TableLookupLanes(cosines, index);
      gradient[1] = flip<4>(hn::TableLookupLanes(sines, index), hash);
    } else {
      const Bits index = hn::ShiftRight<29>(hash);
      gradient[0] = flip<3>(look_up(kCosines, index), hash);
      gradient[1] = flip<4>(look_up(kSines, index), hash);
    }
  } else {
    // The axis that is 0 is ⌊Dims · choice / 2^16⌋, where the choice is bits 12 to 27.
    const Ints choice = as_signed(hash & splat_bits(0x0FFFF000));
    const auto is_before = [&](int axis) HWY_ATTR {
      return hn::RebindMask(kFloats,
                            choice < hn::Set(kInts, ((axis << 16) + Dims - 1) / Dims << 12));
    };
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a) {
      const Mask is_zero = a == 0          ? is_before(1)
                           : a == Dims - 1 ? hn::Not(is_before(a))
                                           : hn::AndNot(is_before(a), is_before(a + 1));
      gradient[a] = hn::IfThenZeroElse(is_zero, flip<0>(splat(1), hash));
      hash = hn::ShiftLeft<1>(hash);
    }
  }
}

template <int Dims>
HWY_INLINE void simplex_gradient(const SimplexNoise& noise, Bits hash, Floats (&gradient)[Dims]) {
  if (Dims != 2 || !noise.grid8) return gradient_of<Dims>(hash, gradient);
  // Going round the square, y is x a quarter turn later.
  static constexpr float kSquare[16] = {1, 1, 0, -1, -1, -1, 0, 1};
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    gradient[a] = look_up(kSquare, (hn::ShiftRight<29>(hash) + splat_bits(2 * a)) & splat_bits(7));
  }
}

template <int Dims>
HWY_INLINE Floats dot(const Floats (&a)[Dims], const Floats (&b)[Dims]) {
  Floats sum = a[0] * b[0];
  TEXKILN_UNROLL
  for (int i = 1; i < Dims; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
