// Fractals against their formulas, and what noise is like by frequency: band limits and spectra.
#include <complex>

#include "noise/reference.h"
#include "support/catch.h"

namespace texkiln::test {
namespace {

constexpr std::array<std::string_view, 6> kFractals = {"fbm",    "turbulence",   "billow",
                                                       "ridged", "multifractal", "damped_fbm"};

double source(const Point& p) {
  static const CellHash hash("perlin", 2);
  return perlin(hash, scaled(p, 3));
}

/// Five octaves of `source`, with lacunarity 1.9 and gain 0.6, not yet divided.
double textbook(std::string_view kind, const Point& p) {
  double sum = 0;
  double w = 1;
  Point slope{};
  for (int k = 0; k < 5; ++k) {
    const Point q = scaled(p, std::pow(1.9, k));
    const double n = source(q);
    double term = n;
    if (kind == "turbulence") term = std::abs(n);
    if (kind == "billow") term = 2 * std::abs(n) - 1;
    if (kind == "ridged") {
      const double s = w * std::pow(1 - std::abs(n), 2);
      term = 2 * s - 1;
      w = std::min(1.0, 2 * s);
    } else if (kind == "multifractal") {
      term = w * n;
      w = std::clamp(w * (1 + n), 0.0, 1.0);
    } else if (kind == "damped_fbm") {
      slope[0] += 128 * (source({q[0] + 1.0 / 384, q[1]}) - n);
      slope[1] += 128 * (source({q[0], q[1] + 1.0 / 384}) - n);
      term = n / (1 + 0.5 * dot(slope, slope));
    }
    sum += std::pow(0.6, k) * term;
  }
  return sum;
}

TEST_CASE("fractals match their formulas") {
  for (const std::string_view kind : kFractals) {
    for (const bool normalize : {false, true}) {
      const std::string text =
          fmt::format("{}(perlin(3), 5, 1.9, 0.6, antialias=0, decorrelate=false, normalize={})",
                      kind, normalize);
      INFO(text);
      const double divisor = normalize ? (1 - std::pow(0.6, 5)) / 0.4 : 1;
      // Finite differences magnify rounding, and so do weights that feed back.
      CHECK(Patch{}.error(text, [&](const Point& p) { return textbook(kind, p) / divisor; }) <
            (kind == "damped_fbm" ? 5e-5
             : kind == "ridged"   ? 5e-6
                                  : 3e-6));
    }
  }
  CHECK(largest_difference(bake("damped_fbm(perlin(), damping=0)").samples,
                           bake("fbm(perlin())").samples) < 1e-6);
}

TEST_CASE("a fractal takes any expression, and a gain that varies") {
  const auto formula = [](const Point& p) {
    const auto source = [&](double f) { return std::sin(f * p[0]) * f * p[1]; };
    return (source(1) + p[0] * source(2)) / (1 + std::abs(p[0]));
  };
  CHECK(Patch{}.error("fbm(sin(x) * y, octaves=2, gain=x, decorrelate=false)", formula) < 1e-6);
}

TEST_CASE("octaves share neither seeds nor lattice points") {
  // With one frequency for all, n unrelated octaves have 1/n of the variance of one.
  const auto power = [](int octaves) {
    const std::string text = fmt::format("fbm(perlin(64), {}, lacunarity=1, gain=1) ^ 2", octaves);
    return mean_of(bake(text, {{"size", "400"}}).samples);
  };
  CHECK(8 * power(8) == Approx(power(1)).epsilon(0.1));
  CHECK(sample("fbm(perlin(), decorrelate=false)", {{0, 0}})[0] == 0);
  CHECK(sample("fbm(perlin())", {{0, 0}})[0] != 0);
}

TEST_CASE("fractal_warp pushes each octave from where the last one led") {
  const auto formula = [](Point p) {
    for (int k = 0; k < 3; ++k) {
      const CellHash hash("perlin", 2, {}, k == 0 ? 0 : derive_seed(0, k));
      const Point q = scaled(p, std::pow(1.7, k));
      const double amount = 0.2 * std::pow(0.6, k);
      p = {p[0] + amount * perlin(hash, scaled(q, 2)), p[1] + amount * std::sin(q[0])};
    }
    return source(p);
  };
  CHECK(Patch{}.error("fractal_warp(perlin(3), [perlin(2), sin(x)], 0.2, 3, 1.7, 0.6)", formula) <
        3e-6);
}

TEST_CASE("an octave's weight is smoothstep(a, 2a, its cell in pixels)") {
  const Patch patch;
  for (const double a : {1.0, 2.0, 5.0}) {
    for (const double zoom : {1.0, 0.6}) {
      const auto formula = [&](const Point& p) {
        double sum = 0;
        for (int k = 0; k < 6; ++k) {
          const double frequency = std::pow(1.9, k) / zoom;
          const double cell = patch.width / (3 * frequency);
          sum += std::pow(0.5, k) * ease(1, std::clamp(cell / a - 1, 0.0, 1.0)) *
                 source(scaled(p, frequency));
        }
        return sum / (2 - 1.0 / 32);
      };
      // The scale may stand outside the fractal or inside, and the coarsest noise sets the cell.
      for (const char* form :
           {"scale(fbm(perlin(3), {0}), {1})", "fbm(scale(perlin(3), {1}), {0})"}) {
        const std::string text = fmt::format(
            fmt::runtime(form), fmt::format("6, 1.9, antialias={}, decorrelate=false", a), zoom);
        INFO(text);
        CHECK(patch.error(text, formula) < 2e-6);
      }
    }
  }
  CHECK(same_bits(bake("fbm(stripes(5))"), bake("fbm(stripes(5), antialias=0)")));
  CHECK(same_bits(bake("fbm(white())"), bake("fbm(white(), antialias=0)")));
  CHECK(bake("fbm(white(freq=64))").samples == std::vector<float>(32 * 32));
}

TEST_CASE("a fractal that is too fine fades to its mean") {
  for (const std::string_view kind : kFractals) {
    for (const char* src : {"perlin(200)", "simplex(200, dims=3)", "worley(200) - 0.2"}) {
      // What damping leaves of an octave depends on slopes that are no longer computed.
      if (kind == "damped_fbm" && src[0] == 'w') continue;
      const std::string opening = fmt::format("{}({}, gain=0.7", kind, src);
      INFO(opening);
      const std::vector<float> faded = bake(opening + ")").samples;
      CHECK(faded == std::vector<float>(faded.size(), faded[0]));
      const double mean = mean_of(bake(opening + ", antialias=0)", {{"size", "157"}}).samples);
      CHECK(faded[0] == Approx(mean).margin(0.02));
    }
  }
}

TEST_CASE("a small bake looks like a large one scaled down") {
  for (const std::string_view kind : kFractals) {
    for (const char* src : {"perlin(4)", "simplex(4)"}) {
      const std::string opening = fmt::format("{}({}, gain=0.7", kind, src);
      INFO(opening);
      // Aliasing puts false detail among the large shapes, so those are what is compared.
      const auto shapes = [&](const char* closing, int size) {
        return scaled_down(bake(opening + closing, {{"size", std::to_string(size)}}), size / 16);
      };
      const std::vector<float> large = shapes(", antialias=0)", 512);
      const std::vector<float> small = shapes(")", 64);
      CHECK(mean_of(small) == Approx(mean_of(large)).margin(0.015));
      CHECK(correlation(small, large) > 0.95);
    }
  }
  // Octaves far finer than a pixel average out, and point samples of them do not.
  const std::string fine = "ridged(simplex(100), gain=0.7";
  const std::vector<float> large =
      scaled_down(bake(fine + ", antialias=0)", {{"size", "808"}}), 101);
  CHECK(largest_difference(bake(fine + ")", {{"size", "8"}}).samples, large) < 0.06);
  CHECK(largest_difference(bake(fine + ", antialias=0)", {{"size", "8"}}).samples, large) > 0.4);
}

TEST_CASE("samples are spread evenly over each pixel") {
  const std::string text = "checker(5.3) * worley(feature=\"id\") |> rotate(20)";
  for (const int n : {2, 3, 8}) {
    const Image large = bake(text, {{"size", std::to_string(24 * n)}});
    CHECK(largest_difference(bake(text, {{"size", "24"}}, {.samples = n}).samples,
                             scaled_down(large, n)) < 2e-6);
    // On a vertex grid they are centred on the vertex.
    const Settings vertices = {{"size", "9"}, {"grid", "vertex"}};
    CHECK(largest_difference(bake("x + 2 * y", vertices, {.samples = n}).samples,
                             bake("x + 2 * y", vertices).samples) < 2e-6);
  }
}

using Spectrum = std::vector<std::complex<double>>;
constexpr int kEdge = 128;

/// Transforms each row, then transposes.
Spectrum transform_rows(const Spectrum& in) {
  Spectrum roots(kEdge / 2);
  for (int i = 0; i < kEdge / 2; ++i) roots[i] = std::polar(1.0, -2 * kHalfTurn * i / kEdge);
  Spectrum out(in.size());
  for (int y = 0; y < kEdge; ++y) {
    // Stockham's arrangement, which needs no bit reversal.
    Spectrum row(in.begin() + y * kEdge, in.begin() + (y + 1) * kEdge);
    Spectrum next(kEdge);
    for (int span = 1; span < kEdge; span *= 2, row.swap(next)) {
      for (int i = 0; i < kEdge / 2; ++i) {
        const int group = i & -span;
        next[i + group] = row[i] + row[i + kEdge / 2];
        next[i + group + span] = (row[i] - row[i + kEdge / 2]) * roots[group];
      }
    }
    for (int x = 0; x < kEdge; ++x) out[x * kEdge + y] = row[x];
  }
  return out;
}

/// The power of the slope, which is what light shows, in each of twelve directions 15° apart from
/// the x axis, as a share of their mean.
std::array<double, 12> power_by_direction(const std::string& text, const char* wrap) {
  const auto window = [](int i) { return std::pow(std::sin(kHalfTurn * (i + 0.5) / kEdge), 2); };
  std::vector<double> power(kEdge * kEdge);
  for (int seed = 0; seed < 64; ++seed) {
    const Image image = bake(text, {{"size", std::to_string(kEdge)},
                                    {"wrap", wrap},
                                    {"seed", std::to_string(seed)},
                                    {"origin", fmt::format("0,0,{0},{0}", seed * 0.618)}});
    const double mean = mean_of(image.samples);
    std::array<double, kEdge> taper{};
    for (int i = 0; i < kEdge; ++i) taper[i] = window(i);
    Spectrum values(power.size());
    for (int i = 0; i < kEdge * kEdge; ++i) {
      values[i] = (image.samples[i] - mean) * taper[i % kEdge] * taper[i / kEdge];
    }
    values = transform_rows(transform_rows(values));
    for (std::size_t i = 0; i < power.size(); ++i) power[i] += std::norm(values[i]);
  }
  // Each bin is shared out over its area, so that the square grid of bins favours no direction.
  static const std::vector<std::array<float, 12>> shares = [] {
    std::vector<std::array<float, 12>> table(kEdge * kEdge);
    for (int i = 0; i < kEdge * kEdge; ++i) {
      for (int part = 0; part < 16; ++part) {
        const int column = (i + kEdge / 2) % kEdge * 4 + part % 4;
        const int row = (i / kEdge + kEdge / 2) % kEdge * 4 + part / 4;
        const std::complex<double> at(column - 2 * kEdge - 1.5, row - 2 * kEdge - 1.5);
        if (std::abs(at) < 16 || std::abs(at) > 2 * kEdge - 4) continue;
        table[i][std::lround(std::arg(at) * 12 / kHalfTurn + 12) % 12] +=
            static_cast<float>(std::norm(at));
      }
    }
    return table;
  }();
  std::array<double, 12> sectors{};
  double total = 0;
  for (std::size_t i = 0; i < power.size(); ++i) {
    for (std::size_t s = 0; s < sectors.size(); ++s) {
      sectors[s] += power[i] * shares[i][s];
      total += power[i] * shares[i][s];
    }
  }
  for (double& sector : sectors) sector *= 12 / total;
  return sectors;
}

TEST_CASE("no direction holds more or less power than the documented bound") {
  // Each bound has room for the scatter of a measurement from 64 seeds.
  struct Row {
    const char* text;
    double bound;
    const char* wrap = "none";
  };
  for (const auto& [text, bound, wrap] : {
           Row{"white()", 0.05},
           Row{"value(24)", 0.15},
           Row{"perlin(24)", 0.18},
           Row{"perlin(24, dims=3)", 0.18},
           Row{"perlin(24, dims=4)", 0.18},
           Row{"improved_perlin(24)", 0.2},
           Row{"simplex(16)", 0.1},
           Row{"simplex(16)", 0.1, "xy"},
           Row{"simplex(16, gradients=\"grid8\")", 0.1},
           Row{"simplex(16, dims=3)", 0.1},
           Row{"simplex(16, dims=3)", 0.1, "xy"},
           Row{"simplex(16, dims=4)", 0.1},
           Row{"smooth_simplex(16)", 0.1},
           Row{"smooth_simplex(16, dims=3)", 0.1},
           Row{"worley(24)", 0.18},
           Row{"worley(24, dims=3)", 0.1},
       }) {
    const std::array<double, 12> sectors = power_by_direction(text, wrap);
    const auto [least, most] = std::minmax_element(sectors.begin(), sectors.end());
    CAPTURE(text, wrap, sectors);
    CHECK(std::max(*most - 1, 1 - *least) < bound);
  }
  // The measure itself: stripes have all their power in one direction.
  CHECK(power_by_direction("stripes(24, angle=45)", "none")[3] > 11);
}

}  // namespace
}  // namespace texkiln::test
