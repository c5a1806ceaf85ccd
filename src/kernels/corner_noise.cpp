// Value, Perlin and white noise at any position: rotated, warped or differentiated.
#include <bit>

#include "kernels/noise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/corner_noise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/corner-inl.h"
#include "kernels/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

template <int Dims>
struct InCell {
  Floats fraction[Dims];
  Floats weight[Dims];  ///< Of the far side.
};

template <int Dims>
struct Corners {
  Floats gradients[1 << Dims][Dims];
};

template <Kind K, int Dims, bool Derivative>
HWY_INLINE Floats blend_corners(const CornerNoise& noise, const InCell<Dims>& point,
                                const Floats (&gradients)[1 << Dims][Dims]) {
  const Floats(&fraction)[Dims] = point.fraction;
  Floats values[1 << Dims];
  Floats slopes[1 << Dims];
  TEXKILN_UNROLL
  for (int corner = 0; corner < 1 << Dims; ++corner) {
    Floats offset[Dims];
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a) {
      offset[a] = (corner >> a & 1) != 0 ? fraction[a] - splat(1) : fraction[a];
    }
    values[corner] = K == Kind::value ? gradients[corner][0] : dot(gradients[corner], offset);
    if constexpr (Derivative) slopes[corner] = gradients[corner][noise.derivative_axis];
  }
  // Each axis halves the list of corners.
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) {
    const Floats weight = point.weight[a];
    const int pairs = 1 << (Dims - 1 - a);
    TEXKILN_UNROLL
    for (int i = 0; i < pairs; ++i) {
      if constexpr (Derivative) {
        slopes[i] = lerp(slopes[2 * i], slopes[2 * i + 1], weight);
        if (a == noise.derivative_axis) {
          slopes[i] +=
              (values[2 * i + 1] - values[2 * i]) * fade_slope(noise.interpolation, fraction[a]);
        }
      }
      values[i] = lerp(values[2 * i], values[2 * i + 1], weight);
    }
  }
  if constexpr (Derivative) return slopes[0] + values[0] * splat(0);  // Keeps a NaN.
  return values[0];
}

template <Kind K, int Dims>
HWY_INLINE void find_corners(const CornerNoise& noise, const Lattice& lattice,
                             const Bits (&cell)[Dims], Corners<Dims>& corners) {
  Bits keys[Dims][2];
  TEXKILN_UNROLL
  for (int a = 0; a < Dims; ++a) key_axis<K>(lattice, a, cell[a], keys[a]);
  _Pragma("GCC unroll 4") for (int corner = 0; corner < 1 << Dims; ++corner) {
    corner_at<K, Dims>(noise, lattice, keys, corner, corners.gradients[corner]);
  }
}

/// The first row after y that has another cell, or `end`.
HWY_INLINE int end_of_row_cell(const std::uint32_t* cells, int y, int end) {
  for (int first = y / kLanes * kLanes; first < end; first += kLanes) {
    const auto is_other = hn::AndNot(hn::FirstN(kBits, HWY_MAX(0, y - first)),
                                     load(cells + first) != splat_bits(cells[y]));
    const auto lane = static_cast<int>(hn::FindFirstTrue(kBits, is_other));
    if (lane >= 0) return HWY_MIN(end, first + lane);
  }
  return end;
}

/// A column whose pixels seldom leave their cells. It takes each row to be in those of the last,
/// which saves finding them, and the fractions show if that was wrong. Returns how often it was.
template <Kind K, int Dims, bool Derivative>
HWY_INLINE int evaluate_steady_column(const CornerNoise& noise, const NoiseBlock& block, int x) {
  const int height = block.block.height;
  int moves = 0;
  for (int y = 0; y < height; ++moves) {
    const Place<Dims> place = locate<Dims>(block, x, y);
    Corners<Dims> corners;
    find_corners<K>(noise, *block.lattice, place.cell, corners);
    InCell<Dims> point;
    Floats whole[Dims];
    int end = height;
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a) {
      point.fraction[a] = place.fraction[a];
      whole[a] = hn::Floor(along_axis(block, a, x, y));
      end = end_of_row_cell(block.terms[a].row_cells, y, end);
    }
    for (Bits largest = hn::Zero(kBits);;) {
      TEXKILN_UNROLL
      for (int a = 0; a < Dims; ++a) point.weight[a] = fade(noise.interpolation, point.fraction[a]);
      emit(
          block, x, y,
          blend_corners<K, Dims, Derivative>(noise, point, corners.gradients) * splat(noise.scale));
      if (++y == end) break;
      TEXKILN_UNROLL
      for (int a = 0; a < Dims; ++a) {
        point.fraction[a] = along_axis(block, a, x, y) - whole[a];
        largest =
            a == 0 ? bits_of(point.fraction[a]) : hn::Max(largest, bits_of(point.fraction[a]));
      }
      if (!all_below(largest, std::bit_cast<std::uint32_t>(1.0F))) break;
    }
  }
  return moves;
}

// The arguments are copies, so that the compiler knows no store changes them.
template <Kind K, int Dims, bool Derivative = false>
void evaluate(const CornerNoise noise, const Lattice lattice, NoiseBlock block) {
  block.lattice = &lattice;
  int left = 0;
  if constexpr (K == Kind::perlin && !Derivative && Dims < 4) {
    constexpr int kSteadyRows = 8;
    for (bool is_steady = lattice.seeded_axis < 0; is_steady && left < block.block.width;
         left += kLanes)
      is_steady = evaluate_steady_column<K, Dims, Derivative>(noise, block, left) * kSteadyRows <=
                  block.block.height;
  }
  walk_columns<InCell<Dims>, Corners<Dims>, Dims>(
      block, left,
      [&](int x, int y, InCell<Dims>& point, Bits(&cell)[Dims]) HWY_ATTR {
        const Place<Dims> place = locate<Dims>(block, x, y);
        TEXKILN_UNROLL
        for (int a = 0; a < Dims; ++a) {
          cell[a] = place.cell[a];
          point.fraction[a] = place.fraction[a];
          point.weight[a] = fade(noise.interpolation, place.fraction[a]);
        }
      },
      [&](const Bits(&cell)[Dims], Corners<Dims>& corners)
          HWY_ATTR { find_corners<K>(noise, lattice, cell, corners); },
      [&](const InCell<Dims>& point, const Corners<Dims>& corners) HWY_ATTR {
        return blend_corners<K, Dims, Derivative>(noise, point, corners.gradients) *
               splat(noise.scale);
      });
}

template <int Dims = 1>
void evaluate_any(const CornerNoise& noise, const NoiseBlock& block) {
  if (block.lattice->dims > Dims) {
    if constexpr (Dims < kMaxDims) evaluate_any<Dims + 1>(noise, block);
  } else if (noise.kind == Kind::value) {
    evaluate<Kind::value, Dims>(noise, *block.lattice, block);
  } else if (noise.derivative_axis < 0) {
    evaluate<Kind::perlin, Dims>(noise, *block.lattice, block);
  } else {
    evaluate<Kind::perlin, Dims, true>(noise, *block.lattice, block);
  }
}

}  // namespace

void corner_noise(const CornerNoise& noise, const NoiseBlock& block) {
  if (noise.kind == Kind::improved_perlin) {
    evaluate<Kind::improved_perlin, 3>(noise, *block.lattice, block);
  } else {
    evaluate_any(noise, block);
  }
}

template <int Dims = 1>
void white_noise_in(const NoiseBlock& block) {
  if (block.lattice->dims > Dims) {
    if constexpr (Dims < kMaxDims) white_noise_in<Dims + 1>(block);
    return;
  }
  for (int y = 0; y < block.block.height; ++y) {
    for (int x = 0; x < block.block.width; x += kLanes) {
      const Place<Dims> place = locate<Dims>(block, x, y);
      emit(block, x, y, signed_value(hash_cell(*block.lattice, place.cell)) + spoilage(place));
    }
  }
}

void white_noise(const NoiseBlock& block) { white_noise_in(block); }

void profile_noise(const float* points, Interpolation interpolation, const NoiseBlock& block) {
  const std::uint32_t count = block.lattice->axes[0].period;
  const auto point = [&](Bits cell) HWY_ATTR {
    // An absurd displacement leaves the cell out of range.
    const Bits index = hn::Min(wrap_cell(cell, count), splat_bits(count - 1));
    return hn::GatherIndex(kFloats, points, as_signed(index));
  };
  for (int y = 0; y < block.block.height; ++y) {
    for (int x = 0; x < block.block.width; x += kLanes) {
      const Place<1> place = locate<1>(block, x, y);
      emit(block, x, y,
           lerp(point(place.cell[0]), point(place.cell[0] + splat_bits(1)),
                fade(interpolation, place.fraction[0])));
    }
  }
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace texkiln {

void corner_noise(Simd simd, const CornerNoise& noise, const NoiseBlock& block) {
  TEXKILN_DISPATCH(simd, corner_noise)(noise, block);
}

void white_noise(Simd simd, const NoiseBlock& block) { TEXKILN_DISPATCH(simd, white_noise)(block); }

void profile_noise(Simd simd, std::span<const float> points, Interpolation interpolation,
                   const NoiseBlock& block) {
  TEXKILN_DISPATCH(simd, profile_noise)(points.data(), interpolation, block);
}

}  // namespace texkiln
#endif
