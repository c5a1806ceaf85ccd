// Value and Perlin noise where the lattice lines up with the pixels.
//
// Within one column of pixels, everything but y is fixed. So each lattice row reduces to a straight
// line, level + rise·dy, and a pixel is four products: two lines, each times its row's weights.
#include <utility>

#include "kernels/noise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/grid_noise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/corner-inl.h"
#include "kernels/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

/// Columns whose lines are kept at once, which stay in the first-level cache.
constexpr int kSpan = 128;

struct Line {
  Floats level;
  Floats rise;
};

/// One vector of pixel columns.
template <Kind K, int Dims>
class Columns {
 public:
  HWY_INLINE void start(const CornerNoise& noise, const NoiseBlock& block, int x) {
    const Place<Dims> place = locate<Dims>(block, x, 0);
    TEXKILN_UNROLL
    for (int a = 0; a < Dims; ++a) {
      if (a == 1) continue;
      key_axis<K>(*block.lattice, a, place.cell[a], keys_[a]);
      fraction_[a] = place.fraction[a];
      weight_[a] = fade(noise.interpolation, place.fraction[a]);
    }
  }

  /// The line of the lattice row with this key.
  HWY_INLINE Line line(const CornerNoise& noise, const Lattice& lattice, Bits row_key) {
    keys_[1][0] = row_key;
    return blend<Dims - 1>(noise, lattice, 0);
  }

 private:
  /// Blends the corners that agree with `corner` on the axes above Axis.
  template <int Axis>
  HWY_INLINE Line blend(const CornerNoise& noise, const Lattice& lattice, int corner) const {
    if constexpr (Axis == 1) {
      return blend<0>(noise, lattice, corner);
    } else if constexpr (Axis >= 0) {
      const Line near = blend<Axis - 1>(noise, lattice, corner);
      const Line far = blend<Axis - 1>(noise, lattice, corner | 1 << Axis);
      return {lerp(near.level, far.level, weight_[Axis]), lerp(near.rise, far.rise, weight_[Axis])};
    } else {
      Floats gradient[Dims];
      corner_at<K, Dims>(noise, lattice, keys_, corner, gradient);
      if constexpr (K == Kind::value) return {gradient[0], splat(0)};
      Floats level = gradient[0] * offset(corner, 0);
      TEXKILN_UNROLL
      for (int a = 2; a < Dims; ++a) level += gradient[a] * offset(corner, a);
      return {level, gradient[1]};
    }
  }

  [[nodiscard]] HWY_INLINE Floats offset(int corner, int axis) const {
    return (corner >> axis & 1) != 0 ? fraction_[axis] - splat(1) : fraction_[axis];
  }

  Bits keys_[Dims][2];
  Floats fraction_[Dims];
  Floats weight_[Dims];
};

/// Per row, what multiplies the level and rise of the lattice row above, then of the one below.
void weigh_rows(const CornerNoise& noise, const NoiseBlock& block, int rows) {
  for (int y = 0; y < rows; y += kLanes) {
    const Floats dy = load(block.terms[1].row_fractions + y);
    const Floats blend = fade(noise.interpolation, dy);
    const Floats above = (splat(1) - blend) * splat(noise.scale);
    const Floats below = blend * splat(noise.scale);
    store(above, block.row_scratch + y);
    store(above * dy, block.row_scratch + rows + y);
    store(below, block.row_scratch + 2 * rows + y);
    store(below * (dy - splat(1)), block.row_scratch + 3 * rows + y);
  }
}

// The arguments are copies, so that the compiler knows no store changes them.
template <Kind K, int Dims>
void evaluate(const CornerNoise noise, const Lattice lattice, const NoiseBlock block) {
  const int height = block.block.height;
  const int rows = padded_width(height);
  weigh_rows(noise, block, rows);
  const std::uint32_t* row_cells = block.terms[1].row_cells;

  Columns<K, Dims> columns[kSpan / kLanes];
  Line lines[2][kSpan / kLanes];
  Line* above = lines[0];
  Line* below = lines[1];
  const Floats weight = splat(block.weight);
  for (int left = 0; left < block.block.width; left += kSpan) {
    const int count = (HWY_MIN(kSpan, block.block.width - left) + kLanes - 1) / kLanes;
    for (int i = 0; i < count; ++i) columns[i].start(noise, block, left + i * kLanes);

    for (int y = 0; y < height; ++y) {
      if (y == 0 || row_cells[y] != row_cells[y - 1]) {
        const bool follows = y > 0 && row_cells[y] == row_cells[y - 1] + 1;
        Bits keys[2];
        key_axis<K>(lattice, 1, splat_bits(row_cells[y]), keys);
        for (int side = follows ? 1 : 0; side < 2; ++side) {
          std::swap(above, below);
          const Bits key = side == 0 ? keys[0] : keys[1];
          for (int i = 0; i < count; ++i) below[i] = columns[i].line(noise, lattice, key);
        }
      }
      Floats weights[4];
      for (int k = 0; k < 4; ++k) weights[k] = splat(block.row_scratch[k * rows + y]);
      const float* addend = block.addend.row(y) + left;
      float* out = block.out.row(y) + left;
      _Pragma("GCC unroll 4") for (int i = 0; i < count; ++i) {
        Floats value = above[i].level * weights[0] + below[i].level * weights[2];
        if constexpr (K != Kind::value) {
          value += above[i].rise * weights[1] + below[i].rise * weights[3];
        }
        store(load(addend + i * kLanes) + weight * value, out + i * kLanes);
      }
    }
  }
}

template <int Dims = 2>
void evaluate_any(const CornerNoise& noise, const NoiseBlock& block) {
  if (block.lattice->dims > Dims) {
    if constexpr (Dims < kMaxDims) evaluate_any<Dims + 1>(noise, block);
  } else if (noise.kind == Kind::value) {
    evaluate<Kind::value, Dims>(noise, *block.lattice, block);
  } else {
    evaluate<Kind::perlin, Dims>(noise, *block.lattice, block);
  }
}

}  // namespace

void grid_noise(const CornerNoise& noise, const NoiseBlock& block) {
  if (noise.kind == Kind::improved_perlin) {
    evaluate<Kind::improved_perlin, 3>(noise, *block.lattice, block);
  } else {
    evaluate_any(noise, block);
  }
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void texkiln::grid_noise(Simd simd, const CornerNoise& noise, const NoiseBlock& block) {
  TEXKILN_DISPATCH(simd, grid_noise)(noise, block);
}
#endif
