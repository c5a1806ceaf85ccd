// Reads the path data of SVG 2 (section 9.3). The libraries for this pass over what they cannot
// read, and turn arcs into curves with libm, whose last bits differ from machine to machine.
#pragma once

#include <array>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace texkiln {

struct Spot {
  double x = 0;
  double y = 0;

  friend Spot operator+(Spot a, Spot b) { return {a.x + b.x, a.y + b.y}; }
  friend Spot operator-(Spot a, Spot b) { return {a.x - b.x, a.y - b.y}; }
  friend Spot operator*(Spot a, double factor) { return {a.x * factor, a.y * factor}; }
  friend bool operator==(const Spot&, const Spot&) = default;
};

/// The control points of a cubic.
using Bezier = std::array<Spot, 4>;

inline Bezier straight(Spot from, Spot to) {
  return {from, from + (to - from) * (1.0 / 3), to - (to - from) * (1.0 / 3), to};
}

struct Subpath {
  std::vector<Bezier> curves;  ///< At least one. Each starts where the last one ends.
  bool closed = false;
};

/// Gives at least one subpath, or throws std::invalid_argument with what is wrong and where.
std::vector<Subpath> parse_svg_path(std::string_view data);

}  // namespace texkiln
