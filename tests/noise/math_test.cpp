// The error bounds that kernels/math-inl.h states, and the same results on every SIMD target.
#include <bit>
#include <limits>

#include "kernels/pointwise.h"
#include "noise/reference.h"
#include "support/catch.h"
#include "support/worst.h"

namespace texkiln::test {
namespace {

using Floats = std::vector<float>;
using Limits = std::numeric_limits<float>;
constexpr int kCount = 1 << 18;

Floats apply(Math math, std::vector<Floats> operands, Simd simd = choose_simd()) {
  const auto count = static_cast<int>(operands[0].size());
  std::vector<View> views;
  for (Floats& operand : operands) {
    operand.resize(padded_width(count));
    views.push_back({operand.data(), 0});
  }
  Floats out(padded_width(count));
  pointwise(simd, math, views, {out.data(), 0}, count, 1);
  out.resize(count);
  return out;
}

Floats evenly(double low, double high, std::uint64_t seed = 0) {
  Random random{seed << 32};
  Floats values(kCount);
  for (float& value : values) value = static_cast<float>(random(low, high));
  return values;
}

/// From 2^low to 2^high, as many in each octave.
Floats by_octaves(double low, double high) {
  Floats values = evenly(low, high);
  for (float& value : values) value = std::exp2(value);
  return values;
}

/// The largest error, in units of `unit(exact result)`.
template <class Exact, class Unit>
double error(Math math, const Floats& a, const Floats& b, Exact exact, Unit unit) {
  const Floats results = apply(math, {a, b});
  double worst = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double expected = exact(double{a[i]}, double{b[i]});
    if (results[i] == expected) continue;
    worst = worse(worst, std::abs(results[i] - expected) / unit(expected));
  }
  return worst;
}

double absolute(double /*result*/) { return 1; }
double relative(double result) { return std::abs(result); }

double error(Math math, const Floats& a, double (*exact)(double), double (*unit)(double)) {
  return error(
      math, a, a, [&](double x, double) { return exact(x); }, unit);
}

TEST_CASE("elementary functions keep their error bounds") {
  const auto sin_turns = [](double t) { return std::sin(2 * kHalfTurn * (t - std::round(t))); };
  const auto cos_turns = [](double t) { return std::cos(2 * kHalfTurn * (t - std::round(t))); };
  for (const Floats& turns : {evenly(-1, 1), by_octaves(-30, 23)}) {
    CHECK(error(Math::sin_turns, turns, sin_turns, absolute) < 2.5e-7);
    CHECK(error(Math::cos_turns, turns, cos_turns, absolute) < 2.5e-7);
  }
  for (const Floats& radians : {evenly(-7, 7), evenly(-25000, 25000)}) {
    CHECK(error(Math::sin, radians, std::sin, absolute) < 5e-7);
    CHECK(error(Math::cos, radians, std::cos, absolute) < 5e-7);
  }
  for (const Floats& x : {evenly(-1, 1), evenly(-87.3, 88.7)}) {
    CHECK(error(Math::exp, x, std::exp, relative) < 2e-7);
  }
  for (const Floats& x : {evenly(0.5, 2), by_octaves(-149, 127.9)}) {
    CHECK(error(Math::log, x, std::log, relative) < 3e-7);
  }
  const auto power = [](double a, double b) { return std::pow(a, b); };
  const auto power_unit = [](double result) { return result * (1 + std::abs(std::log(result))); };
  CHECK(error(Math::power, by_octaves(-20, 20), evenly(-6, 6, 1), power, power_unit) < 3e-7);
  CHECK(error(Math::power, evenly(0.5, 2), evenly(-100, 100, 1), power, power_unit) < 3e-7);
  const auto angle = [](double y, double x) { return std::atan2(y, x); };
  CHECK(error(Math::atan2, evenly(-1, 1), evenly(-1, 1, 1), angle, absolute) < 5e-7);
  CHECK(error(Math::atan2, by_octaves(-140, 127), evenly(-1, 1, 1), angle, absolute) < 5e-7);
}

TEST_CASE("special values have their stated results") {
  const float inf = Limits::infinity();
  CHECK(apply(Math::exp, {{-inf, -200, 0, 200, inf}}) == Floats{0, 0, 1, inf, inf});
  CHECK(apply(Math::log, {{0, -0.0F, 1, inf}}) == Floats{-inf, -inf, 0, inf});
  CHECK(apply(Math::sin_turns, {{0, 0.25, 0.5, -0.25}}) == Floats{0, 1, 0, -1});
  CHECK(apply(Math::power, {{0, 0, 0, -1, -1, inf}, {0, 2.5, -1, 33, 34, 0}}) ==
        Floats{1, 0, inf, -1, 1, 1});
  CHECK(apply(Math::atan2, {{0, -0.0F}, {0, -0.0F}}) == Floats{0, 0});
  CHECK(apply(Math::modulo, {{-1, 1, 6}, {3, -3, 3}}) == Floats{2, -2, 0});
  const float nan = Limits::quiet_NaN();
  CHECK(apply(Math::mix, {{2, nan}, {nan, 3}, {0, 1}}) == Floats{2, 3});
  CHECK(std::isnan(apply(Math::select, {{nan}, {1}, {2}})[0]));
  CHECK(apply(Math::fract, {{-1e-30F}})[0] < 1);
  CHECK(std::isnan(apply(Math::power, {{-2}, {0.3F}})[0]));
  CHECK(std::isnan(apply(Math::log, {{-1}})[0]));
}

TEST_CASE("every target gives the same bits for any operands, and passes NaN on") {
  Floats specials = {0,
                     Limits::denorm_min(),
                     1e-40F,
                     Limits::min(),
                     0.25F,
                     0.49999997F,
                     0.5F,
                     1,
                     2.5F,
                     3,
                     88.8F,
                     104,
                     8388607.5F,
                     8388609,
                     0x1p31F,
                     0x1p32F,
                     1e20F,
                     Limits::max(),
                     Limits::infinity(),
                     Limits::quiet_NaN()};
  for (const float value : Floats(specials)) specials.push_back(-value);
  const std::size_t n = specials.size();
  std::vector<Floats> all(3);
  for (std::size_t i = 0; i < n * n * n; ++i) {
    all[0].push_back(specials[i % n]);
    all[1].push_back(specials[i / n % n]);
    all[2].push_back(specials[i / n / n]);
  }
  for (std::uint64_t i = 0; i < 3 * 20000; ++i) {
    all[i % 3].push_back(std::bit_cast<float>(static_cast<std::uint32_t>(mix_bits(i))));
  }

  for (int index = 0; index <= static_cast<int>(Math::select); ++index) {
    const auto math = static_cast<Math>(index);
    const int arity = math < Math::add ? 1 : math < Math::multiply_add ? 2 : 3;
    const std::vector<Floats> operands(all.begin(), all.begin() + arity);
    const Floats expected = apply(math, operands, Simd::scalar);
    for (const Simd simd : supported_simd()) {
      const Floats results = apply(math, operands, simd);
      std::string fault;
      for (std::size_t i = 0; i < results.size() && fault.empty(); ++i) {
        const auto spoiled = [&](int k) { return k < arity && std::isnan(all[k][i]); };
        // A NaN's sign and payload never reach a pixel.
        const bool picks =
            math == Math::select || (math == Math::mix && (all[2][i] == 0 || all[2][i] == 1));
        const bool must_be_nan =
            std::isnan(expected[i]) || (!picks && (spoiled(0) || spoiled(1) || spoiled(2)));
        if (must_be_nan ? std::isnan(results[i])
                        : std::bit_cast<int>(results[i]) == std::bit_cast<int>(expected[i])) {
          continue;
        }
        fault = fmt::format("({}, {}, {}) gives {}, and {} on scalar", all[0][i], all[1][i],
                            all[2][i], results[i], expected[i]);
      }
      CAPTURE(index, name_of(simd), fault);
      CHECK(fault.empty());
    }
  }
}

}  // namespace
}  // namespace texkiln::test
