// The values that `--vary` gives a param.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace texkiln {

struct Graph;

/// A value for one param, or for the seed if there is no name.
struct Variant {
  std::string param;
  std::string value;

  [[nodiscard]] std::string label() const { return (param.empty() ? "seed" : param) + "=" + value; }
  friend bool operator==(const Variant&, const Variant&) = default;
};

/// `typed` is NAME=A,B,C, NAME=LO..HI, or NAME alone for all that the param allows.
std::vector<Variant> variants_of(const Graph& graph, std::string_view typed);

/// Such as "marble veins=3 gloss=0.5".
std::string job_label(std::string source, std::span<const Variant> variant);

}  // namespace texkiln
