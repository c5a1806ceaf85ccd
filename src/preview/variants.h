// The settings that the panels of a contact sheet differ by.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bake/source.h"

namespace texkiln::preview {

inline constexpr std::size_t kMaxVariants = 64;

/// A value for one param, or for the seed if there is no name.
struct Variant {
  std::string param;
  std::string value;

  [[nodiscard]] std::string label() const { return (param.empty() ? "seed" : param) + "=" + value; }
};

std::vector<Variant> vary_seed(std::uint64_t first, std::uint64_t last);

/// `typed` is NAME=A,B,C, NAME=LO..HI, or NAME alone for all that the param allows.
std::vector<Variant> vary_param(const Graph& graph, std::string_view typed);

}  // namespace texkiln::preview
