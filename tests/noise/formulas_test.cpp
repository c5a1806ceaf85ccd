// Every noise and pattern against its formula, on each path that the kernels can take.
#include <fstream>
#include <numeric>

#include "noise/reference.h"
#include "support/catch.h"
#include "support/paths.h"
#include "support/worst.h"

namespace texkiln::test {
namespace {

constexpr double kFrequency = 5.3;
// In float, the quintic fade alone is uncertain by 1e-6, and it blends values up to 2 apart.
constexpr double kTolerance = 3e-6;

/// Checks `text` as it stands, rotated, warped, and with cells smaller than pixels.
void check_unwrapped(const std::string& text, const Field& in_cells, int stride = 1) {
  INFO(text);
  const auto at = [&](const Point& p) { return in_cells(scaled(p, kFrequency)); };
  const Patch patch;
  CHECK(patch.error(text, at, stride) < kTolerance);
  // Wide cells have kernels of their own.
  CHECK(Patch{300, 190}.error(text, at, 59 * stride) < kTolerance);
  const auto turned = [&](const Point& p) {
    const double c = std::cos(kHalfTurn / 6);
    return at({c * p[0] + p[1] / 2, c * p[1] - p[0] / 2, p[2], p[3]});
  };
  CHECK(patch.error(text + " |> rotate(30)", turned, stride) < kTolerance);
  const auto warped = [&](const Point& p) {
    return at({p[0] + p[1] * p[1], p[1] - std::abs(p[0]), p[2] + p[0] * p[1], p[3]});
  };
  // A displacement is a float of a few cells.
  CHECK(patch.error(text + " |> warp(by=[y * y, -abs(x), x * y], amount=1)", warped, stride) <
        2 * kTolerance);
  const auto shrunk = [&](const Point& p) { return at(scaled(p, -16)); };
  CHECK(patch.error(text + " |> scale(-1 / 16)", shrunk, stride) < kTolerance);
}

/// Checks `text` on a canvas whose width and height hold `cells`, as it stands and warped.
void check_wrapped(const std::string& text, Cell cells, double depth, const Field& in_cells,
                   int stride = 1) {
  INFO(text);
  const Patch patch{.wrap = "xy"};
  const auto at = [&](const Point& p) {
    return in_cells({p[0] * static_cast<double>(cells[0]),
                     p[1] * static_cast<double>(cells[1]) * patch.width / patch.height,
                     p[2] * depth, p[3] * depth});
  };
  CHECK(patch.error(text, at, stride) < kTolerance);
  CHECK(Patch{8 * patch.width, 8 * patch.height, "xy"}.error(text, at, 59 * stride) < kTolerance);
  const auto warped = [&](const Point& p) {
    return at({p[0], p[1] + 0.75 * std::sin(2 * kHalfTurn * p[0]), p[2], p[3]});
  };
  CHECK(patch.error(text + " |> warp(by=[0, sin(tau * x)], amount=0.75)", warped, stride) < 1e-5);
}

/// `formula` takes the hash and a position in cells.
template <class Formula>
void check_cubic_lattice(std::string_view node, int dims, const std::string& text, Formula formula,
                         int stride = 1) {
  const CellHash plain(node, dims);
  check_unwrapped(
      text, [&](const Point& p) { return formula(plain, p); }, stride);
  const CellHash wrapped(node, dims, {5, 3});
  check_wrapped(
      text, {5, 3}, kFrequency, [&](const Point& p) { return formula(wrapped, p); }, stride);
}

TEST_CASE("a search finds every scale constant") {
  const std::array<std::array<double, 4>, 4> perlin_peaks = {{
      {0.5, 0.5, 0.5, 0.5},
      {0.7071067812, 0.7071067812, 0.7071067812, 0.7071067812},
      {1.0648281623, 1.0449051896, 1.0430992252, 1.0363538112},
      {1.5653132397, 1.5451999215, 1.5433771016, 1.5365823340},
  }};
  // The formulas below scale by what the search finds, which ties the nodes' constants to it.
  for (int dims = 1; dims <= 4; ++dims) {
    for (int interp = 0; interp < 4; ++interp) {
      CAPTURE(dims, interp);
      CHECK(perlin_peak(dims, interp) == Approx(perlin_peaks[dims - 1][interp]).epsilon(1e-9));
    }
  }
  const std::array<std::pair<Simplex, double>, 6> simplex_peaks = {{
      {{2}, 0.0100802047028},
      {{2, false, true}, 0.0142555622022},
      {{3}, 0.0130071571829},
      {{4}, 0.0159292214590},
      {{2, true}, 0.055180410298},
      {{3, true}, 0.110545800505},
  }};
  for (const auto& [kind, peak] : simplex_peaks) CHECK(kind.peak() == Approx(peak).epsilon(1e-9));
}

TEST_CASE("value, Perlin and white noise match their formulas") {
  for (int dims = 1; dims <= 4; ++dims) {
    for (int interp = 0; interp < 4; ++interp) {
      const std::string arguments =
          fmt::format("(freq={}, dims={}, interp=\"{}\")", kFrequency, dims, kInterps[interp]);
      check_cubic_lattice("value", dims, "value" + arguments,
                          [&](auto& hash, const Point& p) { return value_noise(hash, p, interp); });
      check_cubic_lattice("perlin", dims, "perlin" + arguments,
                          [&](auto& hash, const Point& p) { return perlin(hash, p, interp); });
    }
    check_cubic_lattice("white", dims, fmt::format("white(freq={}, dims={})", kFrequency, dims),
                        [](auto& hash, Point p) {
                          for (double& part : p) part = std::floor(part);
                          return value_noise(hash, p);
                        });
  }
}

TEST_CASE("a profile passes through its points and repeats") {
  const std::array<double, 3> points = {0.25, -1, 0.5};
  for (int interp = 0; interp < 4; ++interp) {
    const auto text = [&](double frequency) {
      return fmt::format("profile([0.25, -1, 0.5], {}, \"{}\")", frequency, kInterps[interp]);
    };
    const auto formula = [&](const Point& p) {
      return blend(p, 1, interp, [&](Cell cell, Point) { return points[(cell[0] % 3 + 3) % 3]; });
    };
    check_unwrapped(text(kFrequency), formula);
    check_wrapped(text(kFrequency), {6}, 0, formula);
    CHECK(sample(text(2), {{-0.5}, {0}, {0.5}, {1}, {1.5}}) ==
          std::vector<float>{0.5, 0.25, -1, 0.5, 0.25});
  }
}

TEST_CASE("improved_perlin is Perlin's own function") {
  std::ifstream file(source_folder() + "/tests/noise/perlin_reference.csv");
  std::vector<Point> points = {{3.14, 42, 7}};
  std::vector<float> expected = {0.13691995878400012F};
  for (std::string line; std::getline(file, line);) {
    Point p{};
    float value = 0;
    if (std::sscanf(line.c_str(), "%lf,%lf,%lf,%f", &p[0], &p[1], &p[2], &value) != 4) continue;
    points.push_back(p);
    expected.push_back(value);
  }
  REQUIRE(points.size() == 401);
  CHECK(largest_difference(sample("improved_perlin(freq=1)", points), expected) < kTolerance);
  CHECK(largest_difference(sample("improved_perlin(freq=1) |> at(x=x + 0 * perlin())", points),
                           expected) < kTolerance);

  std::vector<int> table(256);
  std::iota(table.begin(), table.end(), 0);
  for (std::size_t i = 255; i > 0; --i) std::swap(table[i], table[mix_bits(i) % (i + 1)]);
  std::string list = std::to_string(table[0]);
  for (std::size_t i = 1; i < 255; ++i) list += fmt::format(", {}", table[i]);
  const auto text = [&](int last) {
    return fmt::format("improved_perlin(freq={}, table=[{}, {}])", kFrequency, list, last);
  };
  check_unwrapped(text(table[255]), [&](const Point& p) { return improved_perlin(table, p); });
  CHECK_THAT(error_from([&] { bake(text(table[0])); }), has("each of 0 to 255 once"));
}

TEST_CASE("simplex noise is the sum over every vertex in reach") {
  for (const Simplex kind : {Simplex{2}, Simplex{2, false, true}, Simplex{3}, Simplex{4},
                             Simplex{2, true}, Simplex{3, true}}) {
    const std::string_view node = kind.smooth ? "smooth_simplex" : "simplex";
    const std::string text = fmt::format("{}(freq={}, dims={}{})", node, kFrequency, kind.dims,
                                         kind.grid8 ? ", gradients=\"grid8\"" : "");
    const CellHash plain(node, kind.dims);
    check_unwrapped(text, [&](const Point& p) { return kind(plain, p); });
    if (kind.dims == 4) continue;
    // In 2D, 5.3 cells are 6.49 boxes across and 2.33 down.
    const Cell halves = kind.dims == 2 ? Cell{12, 4} : Cell{10, 6};
    const CellHash wrapped(node, kind.dims, halves);
    check_wrapped(text, halves, 2 * kFrequency,
                  [&](const Point& p) { return kind.boxed(wrapped, p); });
  }
}

TEST_CASE("wrapped simplex noise keeps its triangles near equilateral") {
  // 2.57 boxes across and 1.48 down become 2 by 1, since 3 by 1 would be far out of shape.
  const CellHash hash("simplex", 2, {4, 2});
  const auto formula = [&](const Point& p) { return Simplex{}.boxed(hash, {4 * p[0], 2 * p[1]}); };
  CHECK(Patch{32, 32, "xy"}.error("simplex(2.1)", formula) < kTolerance);
}

TEST_CASE("derivatives match finite differences") {
  std::vector<std::pair<std::string, int>> noises = {{"simplex(gradients=\"grid8\"", 2}};
  for (int dims = 1; dims <= 4; ++dims) {
    if (dims > 1) noises.emplace_back(fmt::format("simplex(dims={}", dims), dims);
    for (const std::string_view interp : kInterps) {
      noises.emplace_back(fmt::format("perlin(dims={}, interp=\"{}\"", dims, interp), dims);
    }
  }
  for (const auto& [opening, dims] : noises) {
    for (const char* wrap : {"none", "x", "xy"}) {
      if (opening == "simplex(dims=4" && wrap[0] == 'x') continue;
      for (int a = 0; a < dims; ++a) {
        const std::string text = fmt::format(
            "n = {0}, freq=2.6); h = 2^-13\n"
            "(translate(n, {1}=-h) - translate(n, {1}=h)) / (2 * h) - "
            "{0}, freq=2.6, derivative=\"{1}\")",
            opening, "xyzw"[a]);
        CAPTURE(text, wrap);
        // The slopes reach 5 to 20, and rounding makes the differences uncertain by 0.003.
        CHECK(Patch{.wrap = wrap}.error(text, [](const Point&) { return 0; }) < 0.008);
      }
    }
  }
}

TEST_CASE("Worley noise equals brute force") {
  constexpr std::array kFeatures = {"f1", "f2", "f3", "f4", "f2-f1", "id", "dx", "dy", "dz"};
  const int dims = GENERATE(2, 3);
  const int metric = GENERATE(0, 1, 2);
  for (int feature = 0; feature < 6 + dims; ++feature) {
    const double jitter = feature == 1 || feature == 6 ? 0.7 : 1;
    const auto formula = [&](const CellHash& hash, const Point& p) {
      const std::vector<WorleyPoint> points = worley_points(hash, p, metric, jitter);
      if (feature < 4) return points[feature].distance;
      if (feature == 4) return points[1].distance - points[0].distance;
      return feature == 5 ? points[0].id : points[0].offset[feature - 6];
    };
    const std::string text =
        fmt::format(R"(worley(freq={}, dims={}, jitter={}, metric="{}", feature="{}"))", kFrequency,
                    dims, jitter, kMetrics[metric], kFeatures[feature]);
    // Cells of 7 pixels are searched pixel by pixel, and cells of 56 from a list for each patch.
    check_cubic_lattice("worley", dims, text, formula, dims == 2 ? 1 : 11);
  }
}

TEST_CASE("Worley's two searches give the same bits") {
  // Every fourth pixel of the fine bake is one of the coarse, whose cells are too small for lists.
  for (const char* feature : {"f1", "f2", "f4", "id"}) {
    for (const std::string_view metric : kMetrics) {
      const std::string text = fmt::format(
          R"(worley(freq=64, dims={}, metric="{}", feature="{}") |> warp(by=[fract(64 * y), 0], amount=1/128))",
          feature[1] == '2' ? 3 : 2, metric, feature);
      INFO(text);
      const Image fine = bake(text, {{"size", "2049"}, {"grid", "vertex"}}, {Rect{0, 0, 512, 512}});
      const Image coarse =
          bake(text, {{"size", "513"}, {"grid", "vertex"}}, {Rect{0, 0, 128, 128}});
      int differing = 0;
      for (int i = 0; i < 128 * 128; ++i) {
        differing += fine.at(i % 128 * 4, i / 128 * 4) != coarse.samples[i] ? 1 : 0;
      }
      CHECK(differing == 0);
    }
  }
}

/// The radius at which a ball about the pixel first holds a place that another point owns. The
/// surface of the ball is tried in steps of `1 / steps`, so the result errs upwards.
double search_border(const std::vector<WorleyPoint>& points, int dims, int metric, int steps) {
  const auto is_owned = [&](const Point& direction, double radius) {
    const auto distance_to = [&](const WorleyPoint& point) {
      Point d = point.offset;
      for (int a = 0; a < dims; ++a) d[a] += direction[a] * radius;
      return length(metric, d);
    };
    const double own = distance_to(points[0]);
    return std::all_of(points.begin() + 1, points.end(),
                       [&](const WorleyPoint& other) { return distance_to(other) > own; });
  };
  double best = 1.5;
  for_cells_around({}, dims, -steps, steps, [&](const Cell&, const Point& ray) {
    if (length(2, ray) != steps) return;
    const Point direction = scaled(ray, 1 / length(metric, ray));
    if (is_owned(direction, best)) return;
    for (double step = best / 2; step > 1e-6; step /= 2) {
      if (!is_owned(direction, best - step)) best -= step;
    }
  });
  return best;
}

TEST_CASE("Worley's edge is the distance to the border") {
  const int dims = GENERATE(2, 3);
  const int metric = GENERATE(0, 1, 2);
  const CellHash hash("worley", dims);
  for (const Patch& patch : {Patch{}, Patch{320, 320}}) {
    const Image image = patch.bake(fmt::format(
        R"(worley(freq=12, dims={}, metric="{}", feature="edge"))", dims, kMetrics[metric]));
    double least = 1;
    double most = -1;
    const int pixels = patch.width * patch.height;
    for (int i = 0; i < pixels; i += pixels / (dims == 2 ? 200 : 40)) {
      const Point p = scaled(patch.position(i % patch.width, i / patch.width), 12);
      const double excess = search_border(worley_points(hash, p, metric, 1, dims == 2 ? 12 : 20),
                                          dims, metric, dims == 2 ? 100 : 16) -
                            image.samples[i];
      least = std::min(least, excess);
      most = worse(most, excess);
    }
    CAPTURE(dims, metric, patch.width);
    CHECK(least > -kTolerance);
    CHECK(most < (dims == 2 ? 0.003 : 0.02));
  }
}

TEST_CASE("at_cell reads its source at the nearest point") {
  const int dims = GENERATE(2, 3);
  const int metric = GENERATE(0, 1, 2);
  const std::string text =
      fmt::format(R"(at_cell(sin(tau * x) * cos(z), freq={}, dims={}, metric="{}"))", kFrequency,
                  dims, kMetrics[metric]);
  for (const bool wraps : {false, true}) {
    const CellHash hash("worley", dims, {wraps ? 5 : 0});
    const double across = wraps ? 5 : kFrequency;
    const auto formula = [&](const Point& p) {
      const Point cells = {p[0] * across, p[1] * kFrequency, p[2] * kFrequency};
      const Point d = worley_points(hash, cells, metric)[0].offset;
      return std::sin(2 * kHalfTurn * (p[0] - d[0] / across)) * std::cos(p[2] - d[2] / kFrequency);
    };
    CAPTURE(text, wraps);
    CHECK(Patch{.wrap = wraps ? "x" : "none"}.error(text, formula, 3) < kTolerance);
  }
}

TEST_CASE("patterns match their formulas") {
  const auto fract = [](double t) { return t - std::floor(t); };
  const auto wave = [](double cycles) { return std::cos(2 * kHalfTurn * cycles); };
  const auto within = [](const std::string& text, const Field& formula) {
    INFO(text);
    CHECK(Patch{}.error(text, formula) < kTolerance);
  };
  check_unwrapped("checker(5.3, dims=3)", [&](const Point& p) {
    return fract((std::floor(p[0]) + std::floor(p[1]) + std::floor(p[2])) / 2) == 0 ? 1 : -1;
  });
  within("stripes(5, angle=30)", [&](Point p) { return wave(2.5 * (std::sqrt(3) * p[0] + p[1])); });
  within("stripes(5, wave=\"saw\")", [&](Point p) { return 2 * fract(5 * p[0]) - 1; });
  within("stripes(5, wave=\"triangle\")",
         [&](Point p) { return std::abs(4 * fract(5 * p[0]) - 2) - 1; });
  within("rings(5, [1, 2])", [&](Point p) { return wave(5 * std::hypot(p[0] - 1, p[1] - 2)); });
  within("rings(5, [2e8, 0])", [&](Point p) { return wave(5 * p[0]); });
  within("rings(5) |> warp(by=[0, x * x], amount=1)",
         [&](Point p) { return wave(5 * std::hypot(p[0], p[1] + p[0] * p[0])); });
  within("spheres(5)", [&](Point p) { return wave(5 * std::hypot(p[0], p[1], p[2])); });
  within("cylinders(5)", [&](Point p) { return wave(5 * std::hypot(p[0], p[2])); });
  within("cylinders(5, axis=\"x\")", [&](Point p) { return wave(5 * std::hypot(p[1], p[2])); });
  for (int metric = 0; metric < 3; ++metric) {
    within(fmt::format("distance([0, 0, 1], \"{}\")", kMetrics[metric]), [&](Point p) {
      return length(metric, {p[0], p[1], p[2] - 1});
    });
  }
  within("bricks(3, 7, offset=0.25)", [&](Point p) {
    const double u = fract(3 * p[0] - fract(std::floor(7 * p[1]) / 2) / 2);
    const double v = fract(7 * p[1]);
    return std::min(std::min(u, 1 - u) / 3, std::min(v, 1 - v) / 7);
  });
}

}  // namespace
}  // namespace texkiln::test
