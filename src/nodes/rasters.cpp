#include "nodes/rasters.h"

#include <algorithm>

namespace texkiln {
namespace {

/// A plane tiles if each wrapped axis of the canvas moves it by whole periods of its own.
Periodicity periodicity_of_lookup(const Site& site, const PlaneSource& source,
                                  const std::array<Linear, 2>& indices, Span turned_by) {
  if (source.stage != nullptr && site.context.wraps) {
    const Periodicity of_inputs = periodicity_of_function(source.stage->inputs);
    if (of_inputs.broken) return of_inputs;
  }
  for (int a = 0; a < 2; ++a) {
    const GridAxis& axis = a == 0 ? source.grid.x : source.grid.y;
    const Periodicity periodicity = periodicity_of(site.program(), indices[a]);
    if (periodicity.broken) return periodicity;
    for (const double drift : periodicity.drift) {
      if (drift == 0 || (axis.wraps && as_whole(drift / static_cast<double>(axis.across))))
        continue;
      return {{},
              true,
              turned_by.file != nullptr ? turned_by : site.call().span,
              "a transform leaves a part of this raster, not whole copies, on the canvas",
              "shrink it by a whole factor, or transform its source instead"};
    }
  }
  return {};
}

}  // namespace

Context plane_context(const Site& site, const Grid& grid) {
  Context context = site.context;
  for (int a = 0; a < 4; ++a) {
    Affine map = context.position[a].map;
    map.slope[0] = map.slope[1] = 0;
    context.position[a] = a < 2 ? world_axis(a) : Linear{map};
  }
  context.grid = site.lowering.keep(grid);
  context.band_limit = std::max(grid.x.pitch(), context.band_limit);
  context.at_points = false;
  context.turned_by = {};
  context.pixel_factor = {};
  if (context.instance) context.instance = site.program().input(op::Input::seed);
  return context;
}

Grid grid_for_reading(const Context& context) {
  int factor = 1;
  while (2 * factor <= context.stretch(2) && factor < 1 << 24) factor *= 2;
  return context.grid->coarsened(factor);
}

double checked_radius(const Site& site) {
  const Grid grid = site.canvas().grid();
  const double limit = std::max(grid.x.span(), grid.y.span());
  if (site.number("radius") > limit) {
    throw site.error(
        "radius", fmt::format("`radius` is more than the size of the canvas, {}, the limit", limit),
        "it is in world units, not pixels");
  }
  return site.number("radius");
}

Value read_plane_at(const Site& site, const Context& context, const PlaneSource& source,
                    Filter filter) {
  Instruction instruction{.stage = source.stage, .cell = 0};
  PlaneLookup lookup{.filter = filter};
  std::array<Linear, 2> indices;
  for (int a = 0; a < 2; ++a) {
    const GridAxis& axis = a == 0 ? source.grid.x : source.grid.y;
    indices[a] =
        (context.position[a] + -axis.origin) * static_cast<double>(axis.steps) / axis.length +
        -axis.offset;
    lookup.maps[a] = indices[a].map;
    lookup.rest_scales[a] = indices[a].rest ? indices[a].rest_scale : 0;
    if (lookup.rest_scales[a] != 0) instruction.inputs.push_back(indices[a].rest);
    instruction.digest.add(axis.digest());
  }
  instruction.periodicity = periodicity_of_lookup(site, source, indices, context.turned_by);
  if (source.image) {
    instruction.operation =
        op::ReadImage{lookup, source.image->plane, source.image->periods, source.image->pixels};
  } else {
    const bool seeded =
        std::ranges::any_of(source.stage->inputs, [](Value input) { return input->seeded; });
    if (seeded) instruction.inputs.push_back(context.instance);
    instruction.operation = op::ReadStage{lookup, source.channel, seeded};
  }
  return site.program().add(std::move(instruction));
}

Channels read_on_demand(const Site& site, const Context& context, Stage stage, Filter filter) {
  stage.name = site.call().node->name;
  stage.span = site.call().span;
  PlaneSource source{stage.grid};
  source.stage = site.program().add(std::move(stage));
  Channels channels;
  for (; channels.size() < source.stage->inputs.size(); ++source.channel) {
    channels.push_back(read_plane_at(site, context, source, filter));
  }
  return channels;
}

}  // namespace texkiln
