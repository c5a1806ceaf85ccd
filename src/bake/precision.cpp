#include "bake/precision.h"

#include <algorithm>
#include <cmath>

namespace texkiln {
namespace {

/// Whether the floats near these coordinates, somewhere in the window, lie further apart than 1/16
/// of the step from one pixel to the next. That turns a slope by about a degree.
bool runs_out(std::span<const Coordinate> parts, const Pass& pass) {
  const Grid grid = pass.grid;
  const Rect& window = pass.window;
  double largest = 0;
  double step = 0;
  for (const Coordinate& part : parts) {
    const auto& slope = part.map.slope;
    const double base = part.map.base({.z = grid.z.position(0), .w = grid.w});
    for (const std::int64_t x : {window.x, window.x + window.width}) {
      for (const std::int64_t y : {window.y, window.y + window.height}) {
        largest = std::max(largest, std::abs(base + slope[0] * grid.x.position(x) +
                                             slope[1] * grid.y.position(y)));
      }
    }
    step =
        std::max({step, std::abs(slope[0]) * grid.x.pitch(), std::abs(slope[1]) * grid.y.pitch()});
  }
  return step > 0 && largest > 0 &&
         std::ldexp(0x1p-23, std::ilogb(largest)) > step / pass.samples / 16;
}

bool any_runs_out(std::span<const Value> results, const Pass& pass) {
  return std::ranges::any_of(dependencies(results), [&](Value value) {
    if (const auto* position = std::get_if<op::Position>(&value->operation)) {
      return position->coordinate.reduction == Reduction::none &&
             runs_out({&position->coordinate, 1}, pass);
    }
    const auto* radius = std::get_if<op::Radius>(&value->operation);
    return radius != nullptr && radius->reduction == Reduction::none &&
           runs_out(radius->parts, pass);
  });
}

}  // namespace

std::optional<std::string> precision_note(const Lowering& lowering, const Pass& pass) {
  std::vector<Value> values;
  values.reserve(lowering.differences.size());
  for (const Lowering::Difference& difference : lowering.differences)
    values.push_back(difference.value);
  if (!any_runs_out(values, pass)) return std::nullopt;

  const auto first = std::partition_point(values.begin(), values.end(), [&](const Value& last) {
    return !any_runs_out({values.data(), &last + 1}, pass);
  });
  return diagnostic(
      lowering.differences[first - values.begin()].span, "note",
      "floats have run out: this compares neighbouring pixels of a coordinate that is "
      "too large to tell them apart, so its result is in steps",
      "subtract the origin from the coordinate first, as in x - 100000");
}

}  // namespace texkiln
