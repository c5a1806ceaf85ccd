#include "nodes/registry.h"

namespace texkiln {

const Registry& built_in_nodes() {
  static const Registry registry = [] {
    Registry all;
    all.add("Noise", noise_nodes());
    all.add("Noise", cell_nodes());
    all.add("Fractal", fractal_nodes());
    all.add("Pattern", pattern_nodes());
    all.add("Position", position_nodes());
    all.add("Domain", domain_nodes());
    all.add("Domain", symmetry_nodes());
    all.add("Arithmetic", arithmetic_nodes());
    all.add("Shaping", shaping_nodes());
    all.add("Colour", color_nodes());
    all.add("Surface", surface_nodes());
    all.add("Raster", blur_nodes());
    all.add("Raster", statistics_nodes());
    all.add("Raster", image_nodes());
    all.add("Raster", mask_nodes());
    all.add("Terrain", terrain_nodes());
    all.add("Terrain", gully_nodes());
    all.add("Terrain", corridor_nodes());
    all.add("Terrain", point_nodes());
    all.add("Terrain", weight_nodes());
    all.add("Shape", shape_nodes());
    all.add("Instance", scatter_nodes());
    all.add("Instance", layout_nodes());
    all.add("Material", material_nodes());
    all.add("Material", preset_nodes());
    all.add("Sphere and mesh", on_surface_nodes());
    all.add("Sphere and mesh", triplanar_nodes());
    return all;
  }();
  return registry;
}

}  // namespace texkiln
