// Nodes that apply one formula to each channel. The formula is written once, as a generic lambda:
// it runs on Values to emit instructions, and on Reals to fold constants in double.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "base/exact_math.h"
#include "graph/lowering.h"
#include "ir/arithmetic.h"
#include "nodes/materials.h"

namespace texkiln {

/// A constant, with the operations of ir/arithmetic.h and their treatment of NaN.
struct Real {
  Real(double from) : v(from) {}
  double v;

  friend Real operator-(Real a) { return -a.v; }
  friend Real operator+(Real a, Real b) { return a.v + b.v; }
  friend Real operator-(Real a, Real b) { return a.v - b.v; }
  friend Real operator*(Real a, Real b) { return a.v * b.v; }
  friend Real operator/(Real a, Real b) { return a.v / b.v; }
  friend Real abs(Real a) { return std::abs(a.v); }
  friend Real floor(Real a) { return std::floor(a.v); }
  friend Real fract(Real a) { return modulo(a, 1); }
  friend Real sqrt(Real a) { return std::sqrt(a.v); }
  friend Real exp(Real a) { return exact::exp(a.v); }
  friend Real log(Real a) { return exact::log(a.v); }
  friend Real sin(Real a) { return exact::sin_turns(a.v / exact::kTau); }
  friend Real cos(Real a) { return exact::cos_turns(a.v / exact::kTau); }
  friend Real saturate(Real a) { return min(max(a, 0), 1); }
  friend Real ease(Real a) { return saturate(a) * saturate(a) * (3 - 2 * saturate(a)); }
  friend Real power(Real a, Real b) { return exact::pow(a.v, b.v); }
  friend Real atan2(Real y, Real x) { return exact::atan2(y.v, x.v); }
  friend Real min(Real a, Real b) { return a.v < b.v || std::isnan(a.v) ? a : b; }
  friend Real max(Real a, Real b) { return a.v > b.v || std::isnan(a.v) ? a : b; }
  friend Real less(Real a, Real b) { return truth(a.v < b.v, a, b); }
  friend Real less_equal(Real a, Real b) { return truth(a.v <= b.v, a, b); }
  friend Real equal(Real a, Real b) { return truth(a.v == b.v, a, b); }
  friend Real mix(Real a, Real b, Real t) { return t.v == 0 ? a : t.v == 1 ? b : a + (b - a) * t; }
  friend Real select(Real test, Real a, Real b) {
    return std::isnan(test.v) ? test : test.v != 0 ? a : b;
  }
  friend Real modulo(Real a, Real b) {
    double rest = std::fmod(a.v, b.v);
    if (rest != 0 && (rest < 0) != (b.v < 0)) rest += b.v;
    return rest == b.v ? 0 : rest + 0.0;
  }

 private:
  static Real truth(bool holds, Real a, Real b) {
    if (std::isnan(a.v) || std::isnan(b.v)) return std::numeric_limits<double>::quiet_NaN();
    return holds ? 1 : 0;
  }
};

/// A parameter that takes any type.
inline Parameter operand(std::string_view name, std::string_view help = "") {
  return parameter(name, Takes::pixels, help);
}

/// What a formula reads its arguments from: in("a"), in.low("range"), in.high("range").
template <class Read>
struct Operands {
  const Arguments& arguments;
  Read read;

  auto operator()(std::string_view name) const { return read(arguments.expr(name), name); }
  [[nodiscard]] auto item(std::string_view name, std::size_t index) const {
    return read(*arguments.expr(name).items[index], name);
  }
  [[nodiscard]] auto low(std::string_view name) const { return item(name, 0); }
  [[nodiscard]] auto high(std::string_view name) const { return item(name, 1); }
  [[nodiscard]] std::size_t count(std::string_view name) const {
    return arguments.has(name) ? arguments.expr(name).items.size() : 0;
  }
};

/// Arithmetic works on a colour's red, green and blue, and keeps the first alpha that it meets.
/// Blending works on alpha too, taking a missing one as 1, and is the only kind that takes normals
/// or materials, as its `a` and `b`.
enum class Combination { arithmetic, blending };

/// The type of a combination of these, in which a number stands for every channel.
Type combined_type(std::span<const Expr* const> operands, std::span<const Span> spans,
                   Combination combination);

/// One channel of an operand, as a combination of type `result` sees it.
Value channel_of(const Channels& channels, int channel, Type result);

Channels unit_length(const Channels& vector);

Type channelwise_type(const Arguments& arguments, Combination combination);
Channels lower_channels(const Site& site, Combination combination,
                        const std::function<Value(int channel)>& formula);
/// Lowers every argument. C++ leaves the order of a formula's operands open, but messages should
/// not depend on it.
void lower_in_order(const Site& site);
Value read_operand(const Site& site, const Expr& given, std::string_view parameter, int channel);

template <class Formula>
Node channelwise(Node node, Formula formula, Combination combination = Combination::arithmetic) {
  node.type = [combination, check = std::move(node.type)](const Arguments& arguments) {
    if (check) check(arguments);
    return channelwise_type(arguments, combination);
  };
  if (combination == Combination::blending) node.compose = blend_materials;
  node.fold = [formula](const Arguments& arguments) {
    const auto read = [](const Expr& given, std::string_view) { return Real(given.number); };
    return formula(Operands<decltype(read)>{arguments, read}).v;
  };
  node.lower = [formula, combination](const Site& site) {
    lower_in_order(site);
    return lower_channels(site, combination, [&](int channel) {
      const auto read = [&](const Expr& given, std::string_view parameter) {
        return read_operand(site, given, parameter, channel);
      };
      return formula(Operands<decltype(read)>{site, read});
    });
  };
  return node;
}

}  // namespace texkiln
