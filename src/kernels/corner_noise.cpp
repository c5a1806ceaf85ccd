// Value, Perlin and white noise at any position: rotated, warped or differentiated.
#include "kernels/noise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/corner_noise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/corner-inl.h"
#include "kernels/dispatch.h"
#include "kernels/near_cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

template <int Dims>
struct InCell {
  Floats fraction[Dims];
  Floats weight[Dims];  ///< Of the far side.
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

/// The usual Perlin noise, as near_cells-inl.h takes it.
template <int Dims>
struct QuinticPerlin {
  float scale;

  HWY_INLINE Floats operator()(const Floats (&fractions)[Dims],
                               const Corners<Dims>& corners) const {
    InCell<Dims> point;
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a) {
      point.fraction[a] = fractions[a];
      point.weight[a] = fade(Interpolation::quintic, fractions[a]);
    }
    return blend_corners<Kind::perlin, Dims, false>({}, point, corners.gradients) * splat(scale);
  }
};

// The arguments are copies, so that the compiler knows no store changes them.
template <Kind K, int Dims, bool Derivative = false>
void evaluate(const CornerNoise noise, const Lattice lattice, NoiseBlock block) {
  block.lattice = &lattice;
  if constexpr (K == Kind::perlin && !Derivative && (Dims == 2 || Dims == 3)) {
    if (noise.interpolation == Interpolation::quintic && lattice.seeded_axis < 0)
      return walk_near_cells<Dims>(QuinticPerlin<Dims>{noise.scale}, block);
  }
  walk_columns<InCell<Dims>, Corners<Dims>, Dims>(
      block,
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
