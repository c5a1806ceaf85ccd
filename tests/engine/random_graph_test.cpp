// Random graphs against a plain evaluator, which works on one point at a time, in double, and knows
// nothing of tapes, blocks or folding. Its noise is `improved_perlin`'s twin, written from the
// paper.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include "base/exact_math.h"
#include "support/bake.h"
#include "support/catch.h"
#include "support/worst.h"

namespace texkiln::test {
namespace {

constexpr int kSize = 64;
constexpr double kPitch = 1.0 / kSize;

struct Term {
  std::string text;
  std::function<double(double x, double y)> at;
};

/// A permutation of 0..255, which the graphs pass as their table.
int permute(int i) { return (i % 256 * 77 + 13) % 256 ^ 0x5A; }

double reference_noise(double x, double y) {
  const auto fade = [](double t) { return t * t * t * (t * (t * 6 - 15) + 10); };
  const auto corner = [&](int i, int j) {
    const double dx = x - std::floor(x) - i;
    const double dy = y - std::floor(y) - j;
    const int cell_x = (static_cast<int>(std::floor(x)) + i) & 255;
    const int cell_y = (static_cast<int>(std::floor(y)) + j) & 255;
    const std::array<double, 16> ramps = {dx + dy, dy - dx, dx - dy, -dx - dy, dx, -dx,
                                          dx,      -dx,     dy,      -dy,      dy, -dy,
                                          dx + dy, -dy,     dy - dx, -dy};
    return ramps[permute(permute(permute(cell_x) + cell_y)) & 15];
  };
  const double s = fade(x - std::floor(x));
  return std::lerp(std::lerp(corner(0, 0), corner(1, 0), s),
                   std::lerp(corner(0, 1), corner(1, 1), s), fade(y - std::floor(y)));
}

/// Makes only continuous graphs of modest slope, so that rounding errors stay small.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  int below(int count) { return static_cast<int>(random_() % count); }

  Term term(int depth) {
    if (depth == 0) return leaf();
    // Reusing a term makes the graph share work, and registers live longer.
    const Term a = !made_.empty() && below(4) == 0 ? made_[below(static_cast<int>(made_.size()))]
                                                   : term(depth - 1);
    Term result = below(2) == 0 ? combine(a, term(below(depth))) : transform(a);
    if (depth <= 2) made_.push_back(result);
    return result;
  }

 private:
  double number() { return (below(400) - 200) / 128.0 + 1 / 256.0; }

  Term leaf() {
    const double k = number();
    const int kind = below(5);
    if (kind == 0) return {fmt::format("({})", k), [k](double, double) { return k; }};
    if (kind == 1) return {"x", [](double x, double) { return x; }};
    if (kind == 2) return {"y", [](double, double y) { return y; }};
    const double freq = 1 + std::abs(k);
    return {fmt::format("noise({})", freq),
            [freq](double x, double y) { return reference_noise(x * freq, y * freq); }};
  }

  Term combine(const Term& a, const Term& b) {
    using Formula = double (*)(double, double);
    const std::array<std::pair<const char*, Formula>, 9> formulas = {{
        {"({} + {})", [](double p, double q) { return p + q; }},
        {"({} - {})", [](double p, double q) { return p - q; }},
        {"({} * {})", [](double p, double q) { return p * q; }},
        {"({} / (1 + {}^2))", [](double p, double q) { return p / (1 + q * q); }},
        {"min({}, {})", [](double p, double q) { return std::min(p, q); }},
        {"max({}, -{})", [](double p, double q) { return std::max(p, -q); }},
        {"(sin({}) * cos({}))", [](double p, double q) { return std::sin(p) * std::cos(q); }},
        {"mix({}, {}, 0.25)", [](double p, double q) { return std::lerp(p, q, 0.25); }},
        {"log(exp(-abs({})) + 2^clamp({}))",
         [](double p, double q) {
           return std::log(std::exp(-std::abs(p)) + std::exp2(std::clamp(q, 0.0, 1.0)));
         }},
    }};
    const int kind = below(11);
    if (kind == 9) {
      return {fmt::format("warp({0}, by=[{1}, -{1}], amount=0.25)", a.text, b.text),
              [=](double x, double y) { return a.at(x + b.at(x, y) / 4, y - b.at(x, y) / 4); }};
    }
    if (kind == 10) {
      return {fmt::format("at({}, y={})", a.text, b.text),
              [=](double x, double y) { return a.at(x, b.at(x, y)); }};
    }
    const Formula formula = formulas[kind].second;
    return {fmt::format(fmt::runtime(formulas[kind].first), a.text, b.text),
            [=](double x, double y) { return formula(a.at(x, y), b.at(x, y)); }};
  }

  Term transform(const Term& a) {
    const double k = number();
    const double size = k + (k < 0 ? -0.5 : 0.5);
    switch (below(5)) {
      case 0:
        return {fmt::format("translate({}, {}, 0.5)", a.text, k),
                [=](double x, double y) { return a.at(x - k, y - 0.5); }};
      case 1:
        return {fmt::format("scale({}, x={}, center=[1, 0])", a.text, size),
                [=](double x, double y) { return a.at((x - 1) / size + 1, y); }};
      case 2:
        return {fmt::format("rotate({}, {})", a.text, k * 180 / exact::kPi),
                [=](double x, double y) {
                  return a.at(x * std::cos(k) + y * std::sin(k), y * std::cos(k) - x * std::sin(k));
                }};
      case 3:
        return {
            fmt::format("fbm({}, 2, 1.5, antialias=0, decorrelate=false)", a.text),
            [=](double x, double y) { return (a.at(x, y) + a.at(1.5 * x, 1.5 * y) / 2) / 1.5; }};
      default:
        return {fmt::format("(curvature({}) * {})", a.text, kPitch * kPitch),
                [=](double x, double y) {
                  return 4 * a.at(x, y) - a.at(x - kPitch, y) - a.at(x + kPitch, y) -
                         a.at(x, y - kPitch) - a.at(x, y + kPitch);
                }};
    }
  }

  std::mt19937_64 random_;
  std::vector<Term> made_;
};

}  // namespace

TEST_CASE("random graphs match a plain evaluator on random windows and blocks") {
  std::vector<int> table(256);
  std::iota(table.begin(), table.end(), 0);
  std::transform(table.begin(), table.end(), table.begin(), permute);
  const std::string prelude =
      fmt::format("fn noise(f) = improved_perlin(f, table=[{}])\n", fmt::join(table, ", "));

  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    Generator generator(seed);
    const Term term = generator.term(1 + generator.below(5));
    const Rect window{generator.below(129) - 64, generator.below(129) - 64, 1 + generator.below(40),
                      1 + generator.below(9)};
    const RunOptions run{
        .window = window, .threads = 1 + generator.below(3), .block = 1 + generator.below(48)};
    const Image image = bake(prelude + term.text, {{"size", std::to_string(kSize)}}, run);
    double worst = 0;
    for (int y = 0; y < window.height; ++y) {
      for (int x = 0; x < window.width; ++x) {
        const double expected = term.at((static_cast<double>(window.x + x) + 0.5) * kPitch,
                                        (static_cast<double>(window.y + y) + 0.5) * kPitch);
        worst = worse(worst, std::abs(image.at(x, y) - expected) / (1 + std::abs(expected)));
      }
    }
    INFO("seed " << seed << ": " << term.text);
    CHECK(worst < 3e-5);
  }
}

}  // namespace texkiln::test
