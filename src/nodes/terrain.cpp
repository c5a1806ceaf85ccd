// Simulations of the whole canvas, and the weights of terrain layers.
//
// A simulation runs at its own resolution, so a preview has the same rivers as the full bake. What
// it changes is enlarged and added to the full-resolution input.
#include <cmath>

#include "ir/arithmetic.h"
#include "nodes/lattice_fit.h"
#include "nodes/rasters.h"
#include "nodes/registry.h"
#include "raster/erosion.h"
#include "raster/flow.h"
#include "raster/thermal.h"

namespace texkiln {
namespace {

constexpr double kMaxCells = 0x1p28;

struct Simulation {
  Digest settings;
  int bytes_per_cell = 0;
  std::function<Plane(const Plane& height, const TerrainGrid&, int threads)> run;
};

Grid simulation_grid(const Site& site) {
  if (site.canvas().depth > 1) {
    throw error_at(site.call().span, "terrain is simulated on a flat canvas, not a volume");
  }
  Grid grid = site.canvas().grid();
  // The cells lie as the canvas's pixels would at that size, so on a vertex grid they reach its
  // edge.
  const auto beyond = [&](const GridAxis& axis) {
    return site.canvas().vertex_grid && !axis.wraps ? 1 : 0;
  };
  const double columns = site.number("resolution");
  const double rows = std::max(
      2.0, std::round((columns - beyond(grid.x)) * grid.y.span() / grid.x.span()) + beyond(grid.y));
  if (columns * rows > kMaxCells) {
    throw site.error("resolution",
                     fmt::format("{}x{} cells is more than 2^28, the limit", columns, rows));
  }
  for (const auto& [axis, cells] : {std::pair(&grid.x, columns), {&grid.y, rows}}) {
    const double offset = axis->offset;
    *axis = axis->divided(static_cast<std::int64_t>(cells) - beyond(*axis));
    axis->offset = offset;
    axis->pixels = static_cast<std::int64_t>(cells);
  }
  return grid;
}

Value read_simulation(const Site& site, const Simulation& simulation, Filter filter) {
  const Grid grid = simulation_grid(site);
  const Context whole = site.lowering.whole_context(site.context, grid, 1);
  Stage stage{Stage::Kind::whole, site.call().node->name, site.call().span, grid};
  stage.inputs = site.channels("h", whole);
  const TerrainGrid terrain{grid.x.pitch(), grid.y.pitch(), grid.x.wraps, grid.y.wraps};
  stage.process = [run = simulation.run, terrain](std::span<const Plane> inputs, int threads) {
    return run(inputs[0], terrain, threads);
  };
  stage.bytes_per_cell = simulation.bytes_per_cell;
  stage.digest = digest_of(stage.name, simulation.settings);
  return read_plane_at(site, site.context, {grid, site.program().add(std::move(stage))}, filter);
}

/// For a simulation that gives a new height.
Channels add_change(const Site& site, Simulation simulation) {
  simulation.run = [run = std::move(simulation.run)](const Plane& height, const TerrainGrid& grid,
                                                     int threads) {
    Plane change = run(height, grid, threads);
    for (std::size_t i = 0; i < change.values.size(); ++i) change.values[i] -= height.values[i];
    return change;
  };
  // Instances share one simulation, so they must share the height that it changes too.
  Context shared = site.context;
  shared.instance = {};
  return {site.channels("h", shared)[0] + read_simulation(site, simulation, Filter::cubic)};
}

std::optional<double> sea_level_of(const Site& site) {
  return site.has("sea_level") ? std::optional(site.number("sea_level")) : std::nullopt;
}

Channels lower_erode(const Site& site) {
  const ErosionSettings settings{.strength = site.number("strength"),
                                 .deposition = site.number("deposition"),
                                 .smoothing = site.number("smoothing"),
                                 .sea_level = sea_level_of(site),
                                 .seed = noise_seed(site, "erode")};
  return add_change(
      site, {digest_of(settings.strength, settings.deposition, settings.smoothing,
                       site.has("sea_level"), settings.sea_level.value_or(0), settings.seed),
             erosion_bytes_per_cell(),
             [settings](const Plane& height, const TerrainGrid& grid, int threads) {
               return erode(height, grid, settings, threads);
             }});
}

Channels lower_thermal(const Site& site) {
  const double angle = site.number("angle");
  return add_change(site, {digest_of(angle), thermal_bytes_per_cell(),
                           [angle](const Plane& height, const TerrainGrid& grid, int threads) {
                             return thermal(height, grid, angle, threads);
                           }});
}

Channels lower_flow(const Site& site) {
  const std::optional<double> sea_level = sea_level_of(site);
  const Simulation simulation{
      digest_of(sea_level.has_value(), sea_level.value_or(0)), flow_bytes_per_cell(),
      [sea_level](const Plane& height, const TerrainGrid& grid, int threads) {
        return flow(height, grid, sea_level, threads);
      }};
  return {read_simulation(site, simulation, Filter::linear)};
}

Node simulation(Node node) {
  node.parameters.insert(
      node.parameters.begin(),
      {parameter("h", Takes::number, "A height, in world units."),
       parameter("resolution", Takes::whole, "Cells across the simulation, whatever size is baked.")
           .within(2, 16384)
           .defaults_to(512)});
  node.is_raster = true;
  return node;
}

Parameter sea_level_parameter() {
  return parameter("sea_level", Takes::real, "Rivers end at this height.")
      .optional("none: they leave by the edges, or gather at the lowest ground");
}

Type type_of_weights(const Arguments& arguments) {
  const Expr& masks = arguments.expr("masks");
  const auto count = static_cast<int>(masks.items.size());
  for (int i = 0; i < count; ++i) {
    if (masks.items[i]->type != kNumber) throw error_at(masks.item_spans[i], "a mask is a number");
  }
  if (count == 0) throw arguments.error("masks", "there must be at least one mask");
  if (arguments.has("layer") && arguments.whole("layer") >= count) {
    throw arguments.error("layer", fmt::format("the layers are numbered 0 to {}", count - 1));
  }
  if (!arguments.has("layer") && count > 4) {
    throw arguments.error("masks", "one image holds at most four weights",
                          "make an output for each, with layer=0, layer=1 and so on");
  }
  return arguments.has("layer") ? kNumber : Type{PixelType::data, count};
}

/// The masks as one value for each whole pixel, since a mean of rounded weights is not rounded.
Channels masks_of(const Site& site) {
  const Context& here = site.context;
  const bool supersampled = here.samples > 1 && here.is_aligned();
  const Context context =
      supersampled ? plane_context(site, here.canvas->refined(here.samples)) : here;
  Channels masks;
  for (const Expr* mask : site.expr("masks").items) {
    masks.push_back(max(site.lowering.lower(*mask, context)[0], 0));
  }
  if (!supersampled) return masks;
  return read_on_demand(site, here,
                        {.grid = *here.canvas, .samples = here.samples, .inputs = masks},
                        Filter::nearest);
}

/// Rounds the running total and not each weight, so the weights add up exactly.
Channels lower_weights(const Site& site) {
  Channels totals = masks_of(site);
  for (std::size_t i = 1; i < totals.size(); ++i) totals[i] = totals[i - 1] + totals[i];
  Channels weights;
  Value given = site.constant(0);
  for (const Value total : totals) {
    const Value level = floor(select(totals.back(), total / totals.back(), 1) * 255 + 0.5);
    weights.push_back((level - given) / 255);
    given = level;
  }
  return site.has("layer") ? Channels{weights[site.whole("layer")]} : weights;
}

}  // namespace

std::vector<Node> terrain_nodes() {
  const ErosionSettings defaults;
  return {
      simulation(
          {"erode",
           "Lets rivers cut branching valleys, drain the pits and lay down sediment. Its settings "
           "suit any extent and any scale of height.",
           "erode(fbm(perlin(freq=2)), resolution=128)",
           {parameter("strength", Takes::real, "How long the rivers work.")
                .within(0, 2)
                .defaults_to(defaults.strength),
            parameter("deposition", Takes::real, "How much settles in fans and valley floors.")
                .within(0, 1)
                .defaults_to(defaults.deposition),
            parameter("smoothing", Takes::real, "From crisp gullies to rounded hills.")
                .within(0, 1)
                .defaults_to(defaults.smoothing),
            sea_level_parameter(), seed_parameter()},
           lower_erode}),
      simulation({"thermal",
                  "Lets cliffs crumble into talus, keeping the volume.",
                  "8 * thermal(0.1 * (perlin() > 0), resolution=128)",
                  {parameter("angle", Takes::real, "The steepest slope that stands, in degrees.")
                       .within(1, 89)
                       .defaults_to(35)},
                  lower_thermal}),
      simulation({"flow",
                  "The share of the canvas that drains through each place, above 0 and at most 1. "
                  "Take its logarithm to see every stream.",
                  "1 + log(flow(fbm(perlin()), resolution=128)) / 5",
                  {sea_level_parameter()},
                  lower_flow}),
      {"weights",
       "Turns masks into layer weights whose 8-bit levels add up to exactly 255. Where every mask "
       "is 0, the first layer has it all.",
       "weights([u, v, smoothstep(0, 0.3, perlin())])",
       {parameter("masks", Takes::list, "Only their proportions matter."),
        parameter("layer", Takes::whole, "Which weight to give, from 0.")
            .within(0, 255)
            .optional("all of them, packed")},
       lower_weights,
       type_of_weights},
  };
}

}  // namespace texkiln
