// Worley's cellular noise, and reading an expression at its points.
#include "ir/arithmetic.h"
#include "nodes/lattice_fit.h"
#include "nodes/materials.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

using Feature = WorleyNoise::Feature;

Parameter jitter_parameter() {
  return parameter("jitter", Takes::real,
                   "0 puts each point at its cell's centre; 1, anywhere in it.")
      .within(0, 1)
      .defaults_to(1);
}

FittedLattice fit_cells(const Site& site) {
  return fit_lattice(site, lattice_axes(site, dims_of(site), frequency_of(site)));
}

Value add_worley(const Site& site, const FittedLattice& lattice, Feature feature) {
  const WorleyNoise noise{site.choice<WorleyNoise::Metric>("metric"), feature,
                          static_cast<float>(site.number("jitter"))};
  return add_noise(
      site, lattice,
      {noise, noise_seed(site, "worley"), cell_size(site, dims_of(site), frequency_of(site))});
}

Type check_feature(const Arguments& arguments) {
  if (arguments.choice<Feature>("feature") == Feature::dz && dims_of(arguments) < 3) {
    throw arguments.error("feature", "\"dz\" needs dims=3");
  }
  return kNumber;
}

Channels lower_at_cell(const Site& site) {
  const FittedLattice lattice = fit_cells(site);
  Context moved = site.context;
  for (int a = 0; a < dims_of(site); ++a) {
    const auto from_point = static_cast<Feature>(static_cast<int>(Feature::dx) + a);
    moved.position[a] = moved.position[a] - linear_of(add_worley(site, lattice, from_point)) /
                                                (frequency_of(site) * lattice.factors[a]);
  }
  return site.channels("src", moved);
}

}  // namespace

std::vector<Node> cell_nodes() {
  return {
      {"worley",
       "Cellular noise from one point in each cell: scales, stones and cracks. Distances are in "
       "cells, and may pass 1.",
       "worley(freq=6, feature=\"edge\")",
       {frequency_parameter(), dims_parameter(2, 3), jitter_parameter(), metric_parameter(),
        choice("feature", {"f1", "f2", "f3", "f4", "f2-f1", "edge", "id", "dx", "dy", "dz"},
               "f1 to f4: the distance to the nearest point, the second, and so on. edge: to the "
               "border of the nearest point's region. id: a value from 0 to 1 for that region. dx, "
               "dy, dz: the offset from that point."),
        seed_parameter()},
       [](const Site& site) {
         return Channels{add_worley(site, fit_cells(site), site.choice<Feature>("feature"))};
       },
       check_feature},
      {"at_cell",
       "Reads an expression at the nearest point of the `worley` with the same settings, which "
       "turns it into a mosaic.",
       "at_cell(perlin(freq=3), freq=16)",
       {parameter("src", Takes::pixels, ""), frequency_parameter(), dims_parameter(2, 3),
        jitter_parameter(), metric_parameter(), seed_parameter()},
       lower_at_cell,
       type_of_source,
       {},
       move_material},
  };
}

}  // namespace texkiln
