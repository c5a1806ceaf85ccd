// The noise kernels. docs/mathematics.md has their formulas and the origin of every constant.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/lattice.h"

namespace texkiln {

enum class Interpolation { linear, smoothstep, cosine, quintic };

/// Noise that blends something from each corner of a cell.
struct CornerNoise {
  enum class Kind { value, perlin, improved_perlin };
  Kind kind = Kind::perlin;
  Interpolation interpolation = Interpolation::quintic;
  int derivative_axis = -1;  ///< For `perlin`: the lattice axis to differentiate along, if any.
  float scale = 1;
  const std::int32_t* permutation = nullptr;  ///< For `improved_perlin`: 256 entries, twice over.
};

/// For any lattice.
void corner_noise(Simd simd, const CornerNoise& noise, const NoiseBlock& block);

/// Several times faster, where the lattice is_grid() and no derivative is wanted. It sums in
/// another order, so the choice between the two must follow from the graph and canvas alone.
void grid_noise(Simd simd, const CornerNoise& noise, const NoiseBlock& block);

/// One value in [-1, 1] for each cell.
void white_noise(Simd simd, const NoiseBlock& block);

/// Blends between the points of a one-dimensional lattice whose period is their number.
void profile_noise(Simd simd, std::span<const float> points, Interpolation interpolation,
                   const NoiseBlock& block);

struct SimplexNoise {
  bool smooth = false;  ///< Vertices reach as far as their neighbours. 2D and 3D only.
  bool grid8 = false;   ///< In 2D, eight gradients on the square in place of unit vectors.
  /// The lattice axes are the skewed ones, unless `rectangular`: then they are the sides of the
  /// smallest box in which the vertices repeat, which is what lets them wrap. 2D and 3D only.
  bool rectangular = false;
  bool derivative = false;
  std::array<float, kMaxDims> direction{};  ///< To differentiate along, in lattice axes.
  float scale = 1;
};

void simplex_noise(Simd simd, const SimplexNoise& noise, const NoiseBlock& block);

struct WorleyNoise {
  enum class Metric { euclidean, manhattan, chebyshev };
  /// dx, dy and dz lead from the nearest point to the pixel.
  enum class Feature { f1, f2, f3, f4, f2_minus_f1, edge, id, dx, dy, dz };
  Metric metric = Metric::euclidean;
  Feature feature = Feature::f1;
  float jitter = 1;

  [[nodiscard]] bool needs_only_nearest() const {
    return feature == Feature::f1 || feature >= Feature::edge;
  }
};

/// One more result of a search for the nearest point: any that needs only that, but `edge`.
struct WorleyExtra {
  WorleyNoise::Feature feature = WorleyNoise::Feature::f1;
  MutableView out;
};

/// With `extras`, the noise's own feature is `edge` or a later one, and there is no addend.
void worley_noise(Simd simd, const WorleyNoise& noise, const NoiseBlock& block,
                  std::span<const WorleyExtra> extras);

struct GullyNoise {
  static constexpr int kMaxOctaves = 8;
  static constexpr float kCell = 0.7F;  ///< As a share of the distance between gullies.
  int octaves = 0;
  std::array<float, kMaxOctaves> amplitudes{};
};

/// In 2D. The block's `fields` are the ground's slopes along the lattice's axes.
void gully_noise(Simd simd, const GullyNoise& noise, const NoiseBlock& block);

}  // namespace texkiln
