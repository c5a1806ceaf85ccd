// Value, Perlin, simplex and white noise. docs/mathematics.md derives the constants.
#include <cmath>
#include <memory>
#include <numeric>

#include "kernels/simplex_grid.h"
#include "nodes/lattice_fit.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

/// The largest value of unscaled Perlin noise, by dimension and then by interpolation.
constexpr std::array<std::array<double, 4>, kMaxDims> kPerlinPeaks = {{
    {0.5, 0.5, 0.5, 0.5},
    {0.7071067812, 0.7071067812, 0.7071067812, 0.7071067812},
    {1.0648281623, 1.0449051896, 1.0430992252, 1.0363538112},
    {1.5653132397, 1.5451999215, 1.5433771016, 1.5365823340},
}};

/// The same for simplex noise in 2, 3 and 4 dimensions.
constexpr std::array<double, 3> kSimplexPeaks = {0.0100802047028, 0.0130071571829, 0.0159292214590};
constexpr double kGrid8Peak = 0.0142555622022;
constexpr std::array<double, 2> kSmoothSimplexPeaks = {0.055180410298, 0.110545800505};

/// From Ken Perlin's reference implementation of "Improving Noise" (2002).
constexpr std::array<std::int32_t, 256> kPerlinPermutation = {
    151, 160, 137, 91,  90,  15,  131, 13,  201, 95,  96,  53,  194, 233, 7,   225, 140, 36,  103,
    30,  69,  142, 8,   99,  37,  240, 21,  10,  23,  190, 6,   148, 247, 120, 234, 75,  0,   26,
    197, 62,  94,  252, 219, 203, 117, 35,  11,  32,  57,  177, 33,  88,  237, 149, 56,  87,  174,
    20,  125, 136, 171, 168, 68,  175, 74,  165, 71,  134, 139, 48,  27,  166, 77,  146, 158, 231,
    83,  111, 229, 122, 60,  211, 133, 230, 220, 105, 92,  41,  55,  46,  245, 40,  244, 102, 143,
    54,  65,  25,  63,  161, 1,   216, 80,  73,  209, 76,  132, 187, 208, 89,  18,  169, 200, 196,
    135, 130, 116, 188, 159, 86,  164, 100, 109, 198, 173, 186, 3,   64,  52,  217, 226, 250, 124,
    123, 5,   202, 38,  147, 118, 126, 255, 82,  85,  212, 207, 206, 59,  227, 47,  16,  58,  17,
    182, 189, 28,  42,  223, 183, 170, 213, 119, 248, 152, 2,   44,  154, 163, 70,  221, 153, 101,
    155, 167, 43,  172, 9,   129, 22,  39,  253, 19,  98,  108, 110, 79,  113, 224, 232, 178, 185,
    112, 104, 218, 246, 97,  228, 251, 34,  242, 193, 238, 210, 144, 12,  191, 179, 162, 241, 81,
    51,  145, 235, 249, 14,  239, 107, 49,  192, 214, 31,  181, 199, 106, 157, 184, 84,  204, 176,
    115, 121, 50,  45,  127, 4,   150, 254, 138, 236, 205, 93,  222, 114, 67,  29,  24,  72,  243,
    141, 128, 195, 78,  66,  215, 61,  156, 180};

Parameter interp_parameter() {
  return choice("interp", {"quintic", "linear", "smoothstep", "cosine"},
                "The blend between lattice points. Only the quintic has no creases when lit.");
}

Interpolation interpolation_of(const Site& site) {
  constexpr std::array kChoices = {Interpolation::quintic, Interpolation::linear,
                                   Interpolation::smoothstep, Interpolation::cosine};
  return kChoices[site.choice("interp")];
}

Parameter derivative_parameter() {
  return choice("derivative", {"none", "x", "y", "z", "w"},
                "Gives the exact slope along this axis, per world unit, in place of the value.");
}

int derivative_axis(const Arguments& arguments) {
  return arguments.has("derivative") ? arguments.choice("derivative") - 1 : -1;
}

Type check_axes(const Arguments& arguments) {
  if (derivative_axis(arguments) >= dims_of(arguments)) {
    throw arguments.error("derivative", "the noise does not vary along this axis", "raise `dims`");
  }
  if (arguments.has("gradients") && arguments.choice("gradients") != 0 && dims_of(arguments) != 2) {
    throw arguments.error("gradients", "the \"grid8\" gradients are for dims=2");
  }
  return kNumber;
}

Channels lower_corner_noise(const Site& site, CornerNoise::Kind kind) {
  const int dims = dims_of(site);
  const double frequency = frequency_of(site);
  const FittedLattice lattice = fit_lattice(site, lattice_axes(site, dims, frequency));
  CornerNoise noise{kind, interpolation_of(site), derivative_axis(site)};
  if (kind == CornerNoise::Kind::perlin) {
    const int along = noise.derivative_axis;
    noise.scale = static_cast<float>((along < 0 ? 1 : frequency * lattice.factors[along]) /
                                     kPerlinPeaks[dims - 1][static_cast<int>(noise.interpolation)]);
  }
  return {add_noise(site, lattice,
                    {op::Corners{noise}, noise_seed(site, site.call().node->name),
                     cell_size(site, dims, frequency), true})};
}

Type check_table(const Arguments& arguments) {
  std::vector<double> table = arguments.numbers("table");
  std::sort(table.begin(), table.end());
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (table[i] != static_cast<double>(i)) {
      throw arguments.error("table", "`table` must hold each of 0 to 255 once");
    }
  }
  return kNumber;
}

Channels lower_improved_perlin(const Site& site) {
  std::vector<std::int32_t> table(512);
  const std::vector<double> given = site.numbers("table");
  for (std::size_t i = 0; i < 256; ++i) {
    table[i] = given.empty() ? kPerlinPermutation[i] : static_cast<std::int32_t>(given[i]);
  }
  if (const std::uint64_t seed = site.context.reseeded(site.seed("seed")).seed; seed != 0) {
    for (std::size_t i = 255; i > 0; --i) {
      std::swap(table[i], table[derive_seed(seed, i) % (i + 1)]);
    }
  }
  std::copy_n(table.begin(), 256, table.begin() + 256);

  const double frequency = frequency_of(site);
  const FitRules rules{.multiples = {256, 256, 256},
                       .hashed = false,
                       .refusal = "`improved_perlin` repeats only every 256 cells",
                       .remedy = "use `perlin`, or a multiple of 256 cells across the canvas"};
  NoiseKernel kernel{.kind = op::Corners{{CornerNoise::Kind::improved_perlin}, std::move(table)},
                     .cell = cell_size(site, 3, frequency),
                     .zero_mean = true};
  const FittedLattice lattice = fit_lattice(site, lattice_axes(site, 3, frequency), rules);
  return {add_noise(site, lattice, std::move(kernel))};
}

/// Adds (√(n + 1) − 1)/n of the sum of the coordinates to each.
template <class Coordinate>
void skew(std::vector<Coordinate>& axes) {
  const auto dims = static_cast<double>(axes.size());
  const Coordinate share =
      std::accumulate(axes.begin() + 1, axes.end(), axes[0]) * ((std::sqrt(dims + 1) - 1) / dims);
  for (Coordinate& axis : axes) axis = axis + share;
}

/// Whether the lattice lines up with the pixels, and its cells are wide.
bool suits_grid_simplex(const Site& site, const std::vector<Linear>& axes) {
  const Grid* grid = site.context.grid;
  if (grid == nullptr || site.context.instance || axes.size() != 2 || axes[0].rest || axes[1].rest)
    return false;
  const auto& across = axes[0].map.slope;
  const auto& down = axes[1].map.slope;
  const double cells_per_pixel =
      std::max(std::abs(across[0]) * grid->x.pitch(), std::abs(down[1]) * grid->y.pitch());
  return across[0] != 0 && across[1] == 0 && down[0] == 0 &&
         cells_per_pixel * kNarrowestGridSimplexCell <= 1;
}

Channels lower_simplex(const Site& site, bool smooth) {
  const int dims = dims_of(site);
  const double frequency = frequency_of(site);
  std::vector<Linear> axes = lattice_axes(site, dims, frequency);
  std::vector<double> direction(dims);
  const int along = derivative_axis(site);
  if (along >= 0) direction[along] = frequency;

  SimplexNoise noise{.smooth = smooth,
                     .grid8 = site.has("gradients") && site.choice("gradients") == 1,
                     .derivative = along >= 0};
  const auto drifts = [&](const Linear& axis) {
    return periodicity_of(site.program(), axis).drift != std::array<double, 3>{};
  };
  noise.rectangular =
      site.context.wraps && dims < 4 && std::any_of(axes.begin(), axes.end(), drifts);
  const bool on_grid = !noise.derivative && suits_grid_simplex(site, axes);
  FitRules rules;
  if (dims == 4) {
    rules.refusal = "the 4D simplex lattice never repeats along an axis";
    rules.remedy = "use dims=3, or perlin(dims=4)";
  }
  if (noise.rectangular && dims == 2) {
    // A triangle's edge is √(2/3), and two rows of them are √2 high.
    rules.cell_sizes = {std::sqrt(2.0 / 3), std::sqrt(2.0)};
    rules.keeps_shape = true;
    for (int a = 0; a < 2; ++a) {
      axes[a] = axes[a] / rules.cell_sizes[a];
      direction[a] /= rules.cell_sizes[a];
    }
  }
  if (!noise.rectangular && !on_grid) {
    skew(axes);
    skew(direction);
  }
  const FittedLattice lattice = fit_lattice(site, axes, rules);

  const double peak = smooth        ? kSmoothSimplexPeaks[dims - 2]
                      : noise.grid8 ? kGrid8Peak
                                    : kSimplexPeaks[dims - 2];
  noise.scale = static_cast<float>(1 / peak);
  for (int a = 0; a < dims; ++a) {
    noise.direction[a] = static_cast<float>(direction[a] * lattice.factors[a]);
  }
  return {add_noise(site, lattice,
                    {op::Simplex{noise, on_grid}, noise_seed(site, site.call().node->name),
                     cell_size(site, dims, frequency), true})};
}

Channels lower_white(const Site& site) {
  const GridAxis pixels = site.canvas().grid().x;
  const auto& surface = site.canvas().surface;
  const double frequency =
      site.number_or("freq", surface ? 1 / surface->footprints.typical
                                     : static_cast<double>(pixels.steps) / pixels.length);
  std::vector<Linear> axes = lattice_axes(site, dims_of(site), frequency);
  // With a cell for each pixel, keep the pixels of a vertex grid off the cells' borders.
  if (!site.has("freq")) {
    for (Linear& axis : axes) axis = axis + (0.5 - pixels.offset);
  }
  // A fractal fades cells of a given size, but not those that are meant to be single pixels.
  const double cell = site.has("freq") ? cell_size(site, dims_of(site), frequency) : 0;
  return {add_white_noise(site, fit_lattice(site, axes), noise_seed(site, "white"), cell)};
}

Channels lower_profile(const Site& site) {
  const std::vector<double> given = site.numbers("points");
  const std::vector<float> points(given.begin(), given.end());
  const Interpolation interpolation = interpolation_of(site);
  const double frequency = site.number("freq");
  FittedLattice lattice =
      fit_lattice(site, lattice_axes(site, 1, frequency),
                  {.multiples = {static_cast<int>(points.size())}, .hashed = false});
  lattice.periods[0] = static_cast<std::uint32_t>(points.size());
  return {add_noise(
      site, lattice,
      {.kind = op::Profile{points, interpolation}, .cell = cell_size(site, 1, frequency)})};
}

}  // namespace

std::vector<Node> noise_nodes() {
  using Kind = CornerNoise::Kind;
  return {
      {"value",
       "Blends between a random value at each lattice point: soft, and a little blocky. -1 to 1.",
       "value(freq=8)",
       {frequency_parameter(), dims_parameter(1, 4), interp_parameter(), seed_parameter()},
       [](const Site& site) { return lower_corner_noise(site, Kind::value); }},
      {"perlin",
       "Gradient noise: rolling hills, zero at each lattice point. -1 to 1. The fastest noise.",
       "perlin(freq=8)",
       {frequency_parameter(), dims_parameter(1, 4), interp_parameter(), derivative_parameter(),
        seed_parameter()},
       [](const Site& site) { return lower_corner_noise(site, Kind::perlin); },
       check_axes},
      {"improved_perlin",
       "Ken Perlin's 2002 function exactly, to match other programs: 3D, repeating every 256 "
       "cells, and reaching 1.036. Any seed but 0 shuffles its table.",
       "improved_perlin(freq=8)",
       {frequency_parameter(), seed_parameter(),
        parameter("table", Takes::reals, "A permutation of 0 to 255.")
            .within(256, 256)
            .optional("Perlin's own")},
       lower_improved_perlin,
       check_table},
      {"simplex",
       "Gradient noise on triangles: rounder than Perlin's, with more contrast. -1 to 1.",
       "simplex(freq=6)",
       {frequency_parameter(), dims_parameter(2, 4),
        choice("gradients", {"unit", "grid8"},
               "In 2D: evenly spread, or the eight that older programs use."),
        derivative_parameter(), seed_parameter()},
       [](const Site& site) { return lower_simplex(site, false); },
       check_axes},
      {"smooth_simplex",
       "Simplex noise whose vertices reach further, as in OpenSimplex2S: smoother, and slower. "
       "-1 to 1.",
       "smooth_simplex(freq=6)",
       {frequency_parameter(), dims_parameter(2, 3), seed_parameter()},
       [](const Site& site) { return lower_simplex(site, true); }},
      {"white",
       "An unrelated value for each pixel, or for each square cell. -1 to 1.",
       "white(freq=32)",
       {frequency_parameter().optional("one for each pixel"), dims_parameter(1, 4),
        seed_parameter()},
       lower_white},
      {"profile",
       "A repeating curve along x through your own values.",
       "profile([0, 1, -0.5, 0.4, -1], freq=5)",
       {parameter("points", Takes::reals, "Point i stands at x = i / freq.").within(1, 65536),
        parameter(
            "freq", Takes::real,
            "Points per world unit. Unlike a noise's, its default does not follow the canvas.")
            .positive()
            .defaults_to(1),
        interp_parameter()},
       lower_profile},
  };
}

}  // namespace texkiln
