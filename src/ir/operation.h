// What an instruction can do. Each operation is plain data, so a pass over a program can read one,
// compare it or rewrite it. engine/execute.cpp runs them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "base/hash.h"
#include "kernels/coordinate.h"
#include "kernels/noise.h"
#include "kernels/pointwise.h"
#include "kernels/stencil.h"
#include "raster/area_filter.h"
#include "raster/interpolate.h"

namespace texkiln {
namespace op {

struct Constant {
  double value = 0;
};

/// Of one to three inputs.
struct Arithmetic {
  Math math = Math::copy;
};

/// The input at the pixel `dx` to the right and `dy` below.
struct Neighbour {
  int dx = 0;
  int dy = 0;
};

/// A position as a value. Its one input, if it has any, is the displacement.
struct Position {
  Coordinate coordinate;
};

/// The length of a vector of positions. The inputs are the displacements of the `displaced` parts.
struct Radius {
  std::vector<Coordinate> parts;
  std::array<bool, 3> displaced{};
  Reduction reduction = Reduction::none;
};

/// Value, Perlin or improved Perlin noise.
struct Corners {
  CornerNoise noise;                      ///< Its pointer is set from `permutation` when it runs.
  std::vector<std::int32_t> permutation;  ///< For `improved_perlin`.
};
struct Simplex {
  SimplexNoise noise;
  bool on_grid = false;  ///< Which of two kernels runs; they differ in rounding.
};
struct White {};
struct Profile {
  std::vector<float> points;
  Interpolation interpolation = Interpolation::quintic;
};
using NoiseKind = std::variant<Corners, Simplex, WorleyNoise, White, Profile>;

/// addend + weight · noise. The inputs are the displacements of those axes of the lattice that have
/// one, and then the addend, if there is one.
struct Noise {
  std::shared_ptr<const NoiseKind> kind;  ///< Shared, since a profile may have 65,536 points.
  Lattice lattice;                        ///< The map from pixels to cells, and the seed's salts.
  float weight = 1;
  bool has_addend = false;
};

/// A symmetric filter along x and then along y, with weights as `convolve` takes them.
struct Convolve {
  std::vector<float> across;
  std::vector<float> down;
};

/// How open the sky is above the input.
struct Horizon {
  std::vector<HorizonTap> taps;
};

/// One of the three figures of the instruction's stage.
struct Statistic {
  enum Which { least, greatest, mean };
  Which which = least;
};

/// Interpolates one channel of the instruction's stage. The inputs are the displacements of the
/// axes whose `rest_scales` is not 0.
struct ReadStage {
  PlaneLookup lookup;
  int channel = 0;
};

/// The same for a plane of an image file, which outlives the program.
struct ReadImage {
  PlaneLookup lookup;
  const Plane* plane = nullptr;
  std::array<int, 2> periods{};  ///< As read_plane takes them.
  Digest pixels;                 ///< Stands for the contents of the plane.
};

/// The same, averaged over the area of each pixel.
struct ReadAreas {
  AreaLookup area;
  const Plane* plane = nullptr;
  Digest pixels;  ///< With the cells of `area`, it stands for the contents of the plane.
};

/// Copies one channel of a picture that outlives the program. A pixel's position is its index.
struct CopyPixels {
  const Image* image = nullptr;
  int channel = 0;
};

}  // namespace op

using Operation = std::variant<op::Constant, op::Arithmetic, op::Neighbour, op::Position,
                               op::Radius, op::Noise, op::Convolve, op::Horizon, op::Statistic,
                               op::ReadStage, op::ReadImage, op::CopyPixels, op::ReadAreas>;

/// Pixels beyond each side of a block.
struct Halo {
  int x = 0;
  int y = 0;

  [[nodiscard]] int widest() const { return x > y ? x : y; }
  friend auto operator<=>(const Halo&, const Halo&) = default;
};

/// How far around a pixel it reads its inputs. With no halo, it may write over one of them.
Halo halo_of(const Operation& operation);

/// Of everything that it holds, so operations with equal digests give equal pixels.
Digest digest_of_operation(const Operation& operation);

}  // namespace texkiln
