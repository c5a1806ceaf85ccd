// Operators and the elementary functions.
#include "nodes/channelwise.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

template <class Formula>
Node unary(std::string_view name, std::string_view help, std::string_view example,
           Formula formula) {
  return channelwise({name, help, example, {operand("x")}},
                     [formula](auto in) { return formula(in("x")); });
}

template <class Formula>
Node binary(std::string_view name, std::string_view help, std::string_view example,
            Formula formula) {
  return channelwise({name, help, example, {operand("a"), operand("b")}},
                     [formula](auto in) { return formula(in("a"), in("b")); });
}

template <class Formula>
Node variadic(std::string_view name, std::string_view help, std::string_view example,
              Formula formula) {
  return channelwise({name,
                      help,
                      example,
                      {operand("a"), operand("b"),
                       parameter("more", Takes::rest, "Any others.").optional("none")}},
                     [formula](auto in) {
                       auto result = formula(in("a"), in("b"));
                       for (std::size_t i = 0; i < in.count("more"); ++i) {
                         result = formula(result, in.item("more", i));
                       }
                       return result;
                     });
}

}  // namespace

std::vector<Node> arithmetic_nodes() {
  return {
      binary("+", "The sum.", "(perlin() + simplex(freq=12)) / 2",
             [](auto a, auto b) { return a + b; }),
      binary("-", "The difference.", "worley() - 0.5", [](auto a, auto b) { return a - b; }),
      binary("*", "The product.", "perlin() * perlin(freq=16)",
             [](auto a, auto b) { return a * b; }),
      binary("/", "The quotient.", "0.1 / (0.1 + worley())", [](auto a, auto b) { return a / b; }),
      binary("%", "The remainder of floored division, which has the sign of b.",
             "(3 * perlin()) % 0.75", [](auto a, auto b) { return modulo(a, b); }),
      binary("^", "a to the power b. A negative a needs a whole b.", "abs(perlin()) ^ 0.4",
             [](auto a, auto b) { return power(a, b); }),
      unary("-a", "The negation.", "-abs(perlin())", [](auto x) { return -x; }),
      binary("<", "1 where a is less than b, otherwise 0.", "worley() < 0.4",
             [](auto a, auto b) { return less(a, b); }),
      binary("<=", "1 where a is at most b, otherwise 0.", "perlin() <= 0",
             [](auto a, auto b) { return less_equal(a, b); }),
      binary(">", "1 where a is greater than b, otherwise 0.", "perlin() > 0.2",
             [](auto a, auto b) { return less(b, a); }),
      binary(">=", "1 where a is at least b, otherwise 0.", "worley() >= 0.6",
             [](auto a, auto b) { return less_equal(b, a); }),
      binary("==", "1 where a equals b, otherwise 0.", "floor(4 * perlin()) == 1",
             [](auto a, auto b) { return equal(a, b); }),
      binary("!=", "1 where a differs from b, otherwise 0.", "floor(4 * perlin()) != 0",
             [](auto a, auto b) { return 1 - equal(a, b); }),
      unary("abs", "The size of x, without its sign.", "abs(perlin())",
            [](auto x) { return abs(x); }),
      unary("sign", "-1 below 0, 1 above it, and 0 at 0.", "sign(perlin())",
            [](auto x) { return less(0, x) - less(x, 0); }),
      variadic("min", "The least of its arguments.", "min(perlin(), simplex(), 0.3)",
               [](auto a, auto b) { return min(a, b); }),
      variadic("max", "The greatest of its arguments.", "max(perlin(), simplex(), -0.2)",
               [](auto a, auto b) { return max(a, b); }),
      unary("floor", "The greatest whole number that is at most x.", "floor(4 * perlin()) / 4",
            [](auto x) { return floor(x); }),
      unary("ceil", "The least whole number that is at least x.", "ceil(4 * perlin()) / 4",
            [](auto x) { return 0 - floor(-x); }),
      // floor(x + 0.5) would go wrong wherever the sum is rounded.
      unary("round", "The nearest whole number. Halves go up: -2.5 gives -2.",
            "round(4 * perlin()) / 4", [](auto x) { return floor(x) + less_equal(0.5, fract(x)); }),
      unary("fract", "x - floor(x), from 0 up to but never 1.", "fract(3 * u + perlin())",
            [](auto x) { return fract(x); }),
      unary("sqrt", "The square root.", "sqrt(abs(perlin()))", [](auto x) { return sqrt(x); }),
      unary("exp", "e to the power x.", "exp(-4 * worley())", [](auto x) { return exp(x); }),
      unary("log", "The natural logarithm.", "log(1.5 + perlin())", [](auto x) { return log(x); }),
      unary("sin", "The sine of an angle in radians. Whole turns of u or v tile.",
            "sin(3 * tau * u + 4 * perlin())", [](auto x) { return sin(x); }),
      unary("cos", "The cosine of an angle in radians.", "cos(20 * worley())",
            [](auto x) { return cos(x); }),
      unary("tan", "The tangent of an angle in radians: sin(x) / cos(x).", "tan(0.7 * perlin())",
            [](auto x) { return sin(x) / cos(x); }),
      channelwise({"atan2",
                   "The angle of the point (x, y) in radians, from -pi to pi.",
                   "atan2(v - 0.5, u - 0.5) / pi",
                   {operand("y"), operand("x")}},
                  [](auto in) { return atan2(in("y"), in("x")); }),
  };
}

}  // namespace texkiln
