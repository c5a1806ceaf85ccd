// Nodes that bend, limit or choose between values.
#include "nodes/channelwise.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

/// 0 at `low`, 1 at `high`, and a plain step where the two are the same.
template <class T>
T smoothstep(T low, T high, T x) {
  return select(equal(low, high), less_equal(low, x), ease((x - low) / (high - low)));
}

/// The quadratic smooth minimum, which is the plain one where a and b differ by more than `width`.
template <class T>
T smooth_min(T a, T b, T width) {
  const T overlap = max(width - abs(a - b), 0);
  return min(a, b) - overlap * overlap / (4 * max(width, 1e-30));
}

Node smooth_extreme(std::string_view name, std::string_view help, std::string_view example,
                    double sign) {
  return channelwise(
      {name,
       help,
       example,
       {operand("a"), operand("b"),
        parameter("k", Takes::number, "They blend where they differ by less than this.")
            .at_least(0)
            .defaults_to(0.1)}},
      [sign](auto in) { return sign * smooth_min(sign * in("a"), sign * in("b"), in("k")); });
}

bool is_reversed(const Expr& low, const Expr& high) {
  return is_real(low) && is_real(high) && low.number > high.number;
}

Type check_clamp(const Arguments& arguments) {
  if (is_reversed(arguments.expr("lo"), arguments.expr("hi"))) {
    throw arguments.error("lo",
                          fmt::format("`lo` is above `hi`, which is {}", arguments.number("hi")),
                          "it is clamp(x, lo, hi)");
  }
  return kNumber;
}

Type check_select(const Arguments& arguments) {
  if (arguments.has("range") &&
      is_reversed(*arguments.expr("range").items[0], *arguments.expr("range").items[1])) {
    throw arguments.error("range", "nothing lies in this range", "put the lower end first");
  }
  if (arguments.has("falloff") && !arguments.has("range")) {
    throw arguments.error("falloff", "`falloff` softens the ends of a `range`, and there is none",
                          "as in select(h, a, b, range=0..1, falloff=0.1)");
  }
  return kNumber;
}

struct Knot {
  double x;
  double y;
};

std::vector<Knot> knots_of(const Arguments& arguments) {
  const Expr& list = arguments.expr("points");
  std::vector<Knot> knots;
  for (std::size_t i = 0; i < list.items.size(); ++i) {
    const Expr& point = *list.items[i];
    if (point.kind != Expr::Kind::list || point.items.size() != 2 || !is_real(*point.items[0]) ||
        !is_real(*point.items[1])) {
      throw error_at(list.item_spans[i], "a point of a curve is two constants: [in, out]");
    }
    if (i > 0 && point.items[0]->number <= knots.back().x) {
      throw error_at(list.item_spans[i], "the points of a curve must be in rising order of input");
    }
    knots.push_back({point.items[0]->number, point.items[1]->number});
  }
  if (knots.size() < 2) throw arguments.error("points", "a curve needs at least two points");
  return knots;
}

/// The slope at a knot that keeps the curve from overshooting: a weighted harmonic mean of the
/// chords either side (Fritsch and Butland, 1984), and the one chord at an end.
double slope_at(const std::vector<Knot>& knots, std::size_t i) {
  const auto run = [&](std::size_t k) { return knots[k + 1].x - knots[k].x; };
  const auto chord = [&](std::size_t k) { return (knots[k + 1].y - knots[k].y) / run(k); };
  if (i == 0 || i + 1 == knots.size()) return chord(i == 0 ? 0 : i - 1);
  if (chord(i - 1) * chord(i) <= 0) return 0;
  const double before = 2 * run(i) + run(i - 1);
  const double after = run(i) + 2 * run(i - 1);
  return (before + after) / (before / chord(i - 1) + after / chord(i));
}

template <class T>
T curve(T x, const std::vector<Knot>& knots, bool smooth) {
  T result = x;
  for (std::size_t i = 0; i + 1 < knots.size(); ++i) {
    const double run = knots[i + 1].x - knots[i].x;
    const double rise = knots[i + 1].y - knots[i].y;
    const T t = saturate((x - knots[i].x) / run);
    T piece = mix(knots[i].y, knots[i + 1].y, t);
    if (smooth) {
      piece =
          piece + t * (1 - t) *
                      mix(slope_at(knots, i) * run - rise, rise - slope_at(knots, i + 1) * run, t);
    }
    result = i == 0 ? piece : select(less(x, knots[i].x), result, piece);
  }
  return result;
}

}  // namespace

std::vector<Node> shaping_nodes() {
  return {
      channelwise({"clamp",
                   "Holds x between two limits. Give both, neither, or one by name.",
                   "clamp(2 * perlin(), -0.5, 0.5)",
                   {operand("x"), operand("lo", "The least result.").defaults_to(0),
                    operand("hi", "The greatest result.").defaults_to(1).second_of_pair()},
                   {},
                   check_clamp},
                  [](auto in) { return min(max(in("x"), in("lo")), in("hi")); }),
      channelwise(
          {"mix",
           "Blends from a to b. Colours blend in linear light; normals stay unit vectors.",
           "mix(\"#1d3b53\", \"#e8c07d\", 0.5 + 0.5 * perlin())",
           {operand("a", "The result where t is 0."), operand("b", "The result where t is 1."),
            parameter("t", Takes::number, "Not clamped.")}},
          [](auto in) { return mix(in("a"), in("b"), in("t")); }, Combination::blending),
      channelwise({.name = "step",
                   .help = "0 below the edge, and 1 from there up.",
                   .example = "perlin() |> step(0.1)",
                   .parameters = {operand("edge"), operand("x")},
                   .subject = 1},
                  [](auto in) { return less_equal(in("edge"), in("x")); }),
      channelwise({.name = "smoothstep",
                   .help = "Eases from 0 to 1. With lo above hi, it falls instead.",
                   .example = "perlin() |> smoothstep(-0.2, 0.2)",
                   .parameters = {operand("lo", "Where the result is 0."),
                                  operand("hi", "Where the result is 1."), operand("x")},
                   .subject = 2},
                  [](auto in) { return smoothstep(in("lo"), in("hi"), in("x")); }),
      channelwise(
          {"remap",
           "Stretches one range onto another.",
           "remap(worley(), 0..1, 1..-1)",
           {operand("x"), parameter("from", Takes::range, "Its ends may vary."),
            parameter("to", Takes::range, "Its ends may vary.").optional("0..1"),
            parameter("clamp", Takes::flag, "Keeps the result within `to`.").defaults_to(0)}},
          [](auto in) {
            auto t = (in("x") - in.low("from")) / (in.high("from") - in.low("from"));
            if (in.arguments.flag("clamp")) t = saturate(t);
            if (in.count("to") == 0) return t;
            return in.low("to") + (in.high("to") - in.low("to")) * t;
          }),
      smooth_extreme("smin", "The lesser of a and b, with the crease between them rounded.",
                     "smin(worley(), worley(seed=1), 0.3)", 1),
      smooth_extreme("smax", "The greater of a and b, with the crease between them rounded.",
                     "smax(perlin(), simplex(), 0.4)", -1),
      channelwise(
          {.name = "select",
           .help = "Chooses a where the control is not 0, or lies in `range`, and b elsewhere.",
           .example = "select(perlin(), simplex(freq=24), -0.5, range=0..1, falloff=0.1)",
           .parameters = {parameter("control", Takes::number, ""), operand("a"), operand("b"),
                          parameter("range", Takes::range, "Where the control chooses a.")
                              .optional("anything but 0"),
                          parameter("falloff", Takes::number,
                                    "Blends over this distance on both sides of each end.")
                              .at_least(0)
                              .optional("0")},
           .type = check_select},
          [](auto in) {
            const auto control = in("control");
            if (!in.arguments.has("range")) return select(control, in("a"), in("b"));
            const auto low = in.low("range");
            const auto high = in.high("range");
            if (!in.arguments.has("falloff")) {
              return select(less_equal(low, control) * less_equal(control, high), in("a"), in("b"));
            }
            const auto soft = in("falloff");
            return mix(in("b"), in("a"),
                       smoothstep(low - soft, low + soft, control) *
                           smoothstep(-high - soft, soft - high, -control));
          },
          Combination::blending),
      channelwise(
          {.name = "curve",
           .help = "Maps x through points, without overshoot, and holds the end values past them.",
           .example = "curve(perlin(), [[-1, -1], [-0.1, -0.6], [0.1, 0.5], [1, 1]])",
           .parameters = {operand("x"),
                          parameter("points", Takes::list, "[in, out] pairs, in rising order."),
                          choice("interp", {"smooth", "linear"},
                                 "Between the points: a monotone cubic, or straight lines.")},
           .type =
               [](const Arguments& arguments) {
                 knots_of(arguments);
                 return kNumber;
               }},
          [](auto in) {
            return curve(in("x"), knots_of(in.arguments), in.arguments.choice("interp") == 0);
          }),
      channelwise({"terrace",
                   "Cuts x into level steps.",
                   "terrace(perlin(), steps=4, smooth=0.3)",
                   {operand("x"),
                    parameter("steps", Takes::number, "Steps for each unit of x.").defaults_to(8),
                    parameter("smooth", Takes::number,
                              "The share of each step that climbs to the next: 0 is a cliff.")
                        .within(0, 1)
                        .defaults_to(0)}},
                  [](auto in) {
                    const auto level = in("x") * in("steps");
                    const auto climb = saturate(in("smooth"));
                    return (floor(level) + smoothstep(-climb, 0 * climb, fract(level) - 1)) /
                           in("steps");
                  }),
      channelwise({"pingpong",
                   "Folds x back and forth between 0 and `length`.",
                   "pingpong(4 * perlin())",
                   {operand("x"), parameter("length", Takes::number, "").defaults_to(1)}},
                  [](auto in) {
                    return in("length") * (1 - abs(2 * fract(in("x") / (2 * in("length"))) - 1));
                  }),
  };
}

}  // namespace texkiln
