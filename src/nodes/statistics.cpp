// Figures for the whole canvas, and stretching a value by them.
#include "nodes/statistics.h"

#include "ir/arithmetic.h"
#include "nodes/on_surface.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

/// Of `src` on the canvas itself, whatever transform the call is under.
Value statistic_of(const Site& site, Statistic which, Value (*prepare)(Value) = nullptr) {
  const Context& here = site.context;
  const Context whole = site.lowering.whole_context(here, *here.canvas, here.samples);
  Value source = site.channels("src", whole)[0];
  if (prepare != nullptr) source = prepare(source);
  const auto over_canvas = [&](Value input) {
    return add_statistic(input, which, *here.canvas, here.samples, site.call().span);
  };
  if (frame_of(site) == nullptr || source->uniform) return over_canvas(source);

  // A pixel of a surface counts by its area, and one that is on no part of it does not count.
  if (which == Statistic::mean) {
    const Value area = surface_field(site, SurfaceField::Kind::area);
    const Value sum = over_canvas(select(area, source * area, 0));
    return sum / max(over_canvas(area), 1e-37);
  }
  return over_canvas(select(surface_field(site, SurfaceField::Kind::reach), source,
                            which == Statistic::least ? 3e38 : -3e38));
}

Node statistic(std::string_view name, std::string_view help, std::string_view example,
               Statistic which, Value (*prepare)(Value) = nullptr) {
  return {.name = name,
          .help = help,
          .example = example,
          .parameters = {parameter("src", Takes::number, "")},
          .lower = [=](const Site& site) { return Channels{statistic_of(site, which, prepare)}; },
          .is_raster = true,
          .on_surfaces = OnSurfaces::works};
}

Channels lower_normalize(const Site& site) {
  const Value least = statistic_of(site, Statistic::least);
  const Value spread = statistic_of(site, Statistic::greatest) - least;
  const Value share = (site.value("src") - least) / select(spread, spread, 1);
  if (!site.has("to")) return {share};
  const Expr& to = site.expr("to");
  return {mix(site.value(*to.items[0]), site.value(*to.items[1]), share)};
}

}  // namespace

std::vector<Node> statistics_nodes() {
  return {
      {.name = "normalize",
       .help =
           "Stretches src so that it spans a range over the whole canvas, whatever part is baked.",
       .example = "normalize(fbm(perlin()))",
       .parameters = {parameter("src", Takes::number, "A flat one gives the low end."),
                      parameter("to", Takes::range, "").optional("0..1")},
       .lower = lower_normalize,
       .is_raster = true,
       .on_surfaces = OnSurfaces::works},
      statistic("minimum", "The least value on the whole canvas.",
                "(perlin() - minimum(perlin())) / 2", Statistic::least),
      statistic("maximum", "The greatest value on the whole canvas.",
                "worley() / maximum(worley())", Statistic::greatest),
      statistic("mean", "The mean over the whole canvas.", "worley() - mean(worley())",
                Statistic::mean),
      statistic("share", "The share of the canvas, from 0 to 1, where a condition holds.",
                "u < share(perlin() > 0.2)", Statistic::mean,
                [](Value condition) { return 1 - equal(condition, 0); }),
  };
}

}  // namespace texkiln
