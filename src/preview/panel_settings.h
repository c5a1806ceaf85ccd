// The settings that the panels of a contact sheet differ by.
#pragma once

#include <cstdint>

#include "bake/source.h"
#include "bake/variants.h"

namespace texkiln::preview {

/// Both refuse more than a sheet holds.
std::vector<Variant> vary_seed(std::uint64_t first, std::uint64_t last);
std::vector<Variant> vary_param(const Graph& graph, std::string_view typed);

}  // namespace texkiln::preview
