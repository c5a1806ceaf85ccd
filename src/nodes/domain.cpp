// Nodes that read an expression somewhere else or with another seed.
#include "base/exact_math.h"
#include "ir/arithmetic.h"
#include "nodes/lattice_fit.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

constexpr std::array<std::string_view, 4> kAxes = {"x", "y", "z", "w"};
constexpr std::string_view kFixedPoint = "The point that stays where it is.";

/// A node that lowers its `src` in a changed context.
Node transformer(std::string_view name, std::string_view help, std::string_view example,
                 std::vector<Parameter> parameters, void (*change)(const Site&, Context&),
                 Type (*type)(const Arguments&) = type_of_source) {
  parameters.insert(parameters.begin(), parameter("src", Takes::pixels, ""));
  return {name,
          help,
          example,
          std::move(parameters),
          [change](const Site& site) {
            Context changed = site.context;
            change(site, changed);
            return site.channels("src", changed);
          },
          type};
}

std::vector<double> center_of(const Site& site) {
  std::vector<double> center = site.numbers("center");
  center.resize(kAxes.size());
  return center;
}

void translate(const Site& site, Context& context) {
  for (std::size_t a = 0; a < kAxes.size(); ++a) {
    context.position[a] = context.position[a] - linear_of(site.value(kAxes[a]));
  }
}

Type check_scale(const Arguments& arguments) {
  for (const std::string_view name : {"factor", "x", "y", "z"}) {
    if (arguments.number(name) == 0) throw arguments.error(name, "cannot scale by 0");
  }
  return type_of_source(arguments);
}

void scale(const Site& site, Context& context) {
  const std::vector<double> center = center_of(site);
  for (std::size_t a = 0; a < kAxes.size(); ++a) {
    const double factor = site.number("factor") * site.number_or(kAxes[a], 1);
    context.position[a] = (context.position[a] + -center[a]) / factor + center[a];
  }
}

void rotate(const Site& site, Context& context) {
  // The two axes that turn, in the order that is clockwise when y points down.
  constexpr std::array<std::array<int, 2>, 3> kPlanes = {{{0, 1}, {1, 2}, {2, 0}}};
  const auto [first, second] = kPlanes[site.choice("axis")];
  const std::vector<double> center = center_of(site);
  const double cosine = exact::cos_turns(site.number("angle") / 360);
  const double sine = exact::sin_turns(site.number("angle") / 360);
  const Linear p = context.position[first] + -center[first];
  const Linear q = context.position[second] + -center[second];
  context.position[first] = p * cosine + q * sine + center[first];
  context.position[second] = q * cosine - p * sine + center[second];
  context.turned_by = site.call().span;
}

/// Adds amount · `by`, read in `source`, to the position.
void displace(const Site& site, const Context& source, Value amount, Context& context) {
  constexpr std::uint64_t kWarpSalt = 0x77617270;  // "warp"
  const Expr& by = site.expr("by");
  const bool listed = by.kind == Expr::Kind::list;
  for (std::size_t a = 0; a < (listed ? by.items.size() : 3); ++a) {
    Context own = source;
    if (!listed) own.seed = derive_seed(derive_seed(source.seed, kWarpSalt), a);
    const Value push = site.lowering.lower(listed ? *by.items[a] : by, own)[0];
    const std::optional<double> factor = constant_of(amount);
    context.position[a] =
        context.position[a] + (factor ? linear_of(push) * *factor : linear_of(push * amount));
  }
}

Value amount_of(const Site& site) {
  return site.has("amount") ? site.value("amount") : site.constant(site.canvas().extent / 10);
}

void warp(const Site& site, Context& context) {
  displace(site, site.context, amount_of(site), context);
}

void fractal_warp(const Site& site, Context& context) {
  Value amount = amount_of(site);
  for (int k = 0; k < site.whole("octaves"); ++k) {
    Context source = context.reseeded(k);
    source.finer_octave |= k > 0;
    for (Linear& axis : source.position) axis = axis * exact::pow(site.number("lacunarity"), k);
    displace(site, source, amount, context);
    amount = amount * site.value("gain");
  }
}

void read_at(const Site& site, Context& context) {
  for (std::size_t a = 0; a < kAxes.size(); ++a) {
    if (site.has(kAxes[a])) context.position[a] = linear_of(site.value(kAxes[a]));
  }
  context.turned_by = site.call().span;
}

std::vector<Parameter> for_each_axis(std::size_t count, Parameter (*describe)(std::string_view)) {
  std::vector<Parameter> parameters;
  parameters.reserve(count);
  for (std::size_t a = 0; a < count; ++a) parameters.push_back(describe(kAxes[a]));
  return parameters;
}

Parameter by_parameter() {
  return parameter("by", Takes::number_or_list,
                   "[dx, dy] or [dx, dy, dz], or one expression, which is read with another seed "
                   "for each of x, y and z.");
}

Parameter amount_parameter() {
  return parameter("amount", Takes::number, "World units for a push of 1.")
      .optional("a tenth of the extent");
}

}  // namespace

std::vector<Node> domain_nodes() {
  std::vector<Parameter> scaling = {
      parameter("factor", Takes::real, "For every axis: 2 doubles the size.").defaults_to(1),
      center_parameter(kFixedPoint)};
  for (Parameter& axis : for_each_axis(3, [](std::string_view name) {
         return parameter(name, Takes::real, "A further factor for this axis.").defaults_to(1);
       })) {
    scaling.push_back(std::move(axis));
  }
  return {
      transformer(
          "translate", "Moves the picture.", "translate(rings(), 0.5, 0.5)",
          for_each_axis(4,
                        [](std::string_view name) {
                          return parameter(name, Takes::number, "World units.").defaults_to(0);
                        }),
          translate),
      transformer("scale", "Enlarges the picture. A negative factor mirrors it.",
                  "scale(perlin(freq=16), x=6)", std::move(scaling), scale, check_scale),
      transformer(
          "rotate",
          "Turns the picture clockwise. Nest it to turn a solid about several axes. A normal's "
          "vectors do not turn with it, so turn the height instead.",
          "rotate(checker(), 30, center=[0.5, 0.5])",
          {parameter("angle", Takes::real, "Degrees."), center_parameter(kFixedPoint),
           choice("axis", {"z", "x", "y"}, "What it turns about; z points into the picture.")},
          rotate),
      transformer("warp",
                  "Reads src at the position plus amount * by, which swirls and stretches it.",
                  "warp(checker(freq=8), by=perlin(), amount=0.08)",
                  {by_parameter(), amount_parameter()}, warp),
      transformer(
          "fractal_warp",
          "Warps again and again, each time finer, weaker, and from where the last one led.",
          "fractal_warp(stripes(), by=perlin(freq=2), amount=0.25)",
          {by_parameter(), amount_parameter(),
           parameter("octaves", Takes::whole, "How many warps.").within(1, 32).defaults_to(4),
           parameter("lacunarity", Takes::real, "How much finer each is than the last.")
               .within(1, 64)
               .defaults_to(2),
           parameter("gain", Takes::number, "How strong each is beside the last.")
               .defaults_to(0.5)},
          fractal_warp),
      transformer("at",
                  "Reads src at the position that you give: any cut through a solid, or any map.",
                  "at(perlin(dims=3), x=3 * u, z=simplex() / 4)",
                  for_each_axis(4,
                                [](std::string_view name) {
                                  return parameter(name, Takes::number, "").optional("unchanged");
                                }),
                  read_at),
      transformer("reseed", "Gives every noise inside src another seed.",
                  "reseed(fbm(perlin()), 5)", {seed_parameter().defaults_to(1)},
                  [](const Site& site, Context& context) {
                    context = context.reseeded(site.seed("seed"));
                  }),
      transformer(
          "keep_seed", "Shields src from the reseeding of any fractal, warp or `reseed` around it.",
          "warp(checker(), by=keep_seed(perlin()), amount=0.1)", {},
          [](const Site& site, Context& context) { context.seed = site.lowering.root().seed; }),
  };
}

}  // namespace texkiln
