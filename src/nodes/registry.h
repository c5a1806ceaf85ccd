// The built-in nodes. docs/adding-a-node.md shows how to write one.
#pragma once

#include <vector>

#include "graph/node.h"

namespace texkiln {

const Registry& built_in_nodes();

// One function for each file of nodes.
std::vector<Node> noise_nodes();
std::vector<Node> cell_nodes();
std::vector<Node> fractal_nodes();
std::vector<Node> position_nodes();
std::vector<Node> domain_nodes();
std::vector<Node> pattern_nodes();
std::vector<Node> arithmetic_nodes();
std::vector<Node> shaping_nodes();
std::vector<Node> color_nodes();
std::vector<Node> surface_nodes();
std::vector<Node> blur_nodes();
std::vector<Node> statistics_nodes();
std::vector<Node> image_nodes();
std::vector<Node> terrain_nodes();
std::vector<Node> gully_nodes();
std::vector<Node> corridor_nodes();
std::vector<Node> point_nodes();
std::vector<Node> weight_nodes();
std::vector<Node> symmetry_nodes();
std::vector<Node> shape_nodes();
std::vector<Node> mask_nodes();
std::vector<Node> scatter_nodes();
std::vector<Node> layout_nodes();
std::vector<Node> material_nodes();
std::vector<Node> preset_nodes();
std::vector<Node> on_surface_nodes();
std::vector<Node> triplanar_nodes();

}  // namespace texkiln
