// Where a block's pixels lie in a noise's lattice.
//
// Along each lattice axis a position is a column term plus a row term plus a displacement. The two
// terms are computed in double and split once into an integer cell and a float fraction, so inner
// loops stay in float and are as precise far from the origin as near it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/plane.h"
#include "kernels/block.h"
#include "kernels/simd.h"

namespace texkiln {

inline constexpr int kMaxDims = 4;

struct LatticeAxis {
  Affine map;                    ///< In cells.
  float displacement_scale = 0;  ///< Cells per unit of the displacement; 0 if there is none.
  std::uint32_t period = 0;      ///< In cells, below 2^29; 0 if the axis does not wrap.
};

struct Lattice {
  int dims = 0;
  std::array<LatticeAxis, kMaxDims> axes;
  std::array<std::uint32_t, kMaxDims + 1> salts{};  ///< From the seed: one an axis, and one more.
  /// The axis whose cells are shifted by the seed of each pixel's instance, or -1. So far apart,
  /// the cells of two instances have unrelated hashes.
  int seeded_axis = -1;

  /// Whether axis 0 follows the columns alone, axis 1 the rows alone, and any others neither, so
  /// that whole rows and columns of pixels share their lattice points.
  [[nodiscard]] bool is_grid() const;
};

struct AxisTerms {
  const std::uint32_t* column_cells = nullptr;
  const float* column_fractions = nullptr;
  const std::uint32_t* row_cells = nullptr;
  const float* row_fractions = nullptr;
  View displacement;  ///< Zeros if there is none.
  std::ptrdiff_t cell_stride =
      0;  ///< Between the rows of `column_cells`, which a seed makes differ.
};

/// What a noise kernel works on. It stores addend + weight · noise in `out`, which saves a fractal
/// one pass an octave. `out` may be the same as the addend or a displacement.
struct NoiseBlock {
  const Lattice* lattice = nullptr;
  Block block;
  std::array<AxisTerms, kMaxDims> terms;
  std::array<View, 2> fields;  ///< Further inputs, for a kernel that has any.
  View addend;
  float weight = 1;
  MutableView out;
  float* row_scratch = nullptr;  ///< Room for 4 · padded_width(height) floats.
};

/// The memory behind a NoiseBlock, kept from call to call.
class LatticeScratch {
 public:
  /// Fills in all but `weight` and `out`, and sets `addend` to zeros.
  NoiseBlock place(Simd simd, const Lattice& lattice, const Block& block,
                   const std::array<View, kMaxDims>& displacements, View seeds = {});

 private:
  std::vector<std::uint32_t> cells_;
  std::vector<std::uint32_t> seeded_cells_;
  std::vector<float> fractions_;
  std::vector<std::uint32_t> zero_cells_;
  std::vector<float> zeros_;
};

}  // namespace texkiln
