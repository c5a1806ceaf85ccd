#include "api/warnings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace texkiln {
namespace {

double pixels_of(const FileReport& file) {
  return static_cast<double>(file.width) * file.height * file.depth;
}

/// Whether every pixel is at the same place in its cell.
bool steps_by_whole_cells(const LatticeNote& lattice, double pitch) {
  bool moves = false;
  for (const Affine& axis : lattice.axes) {
    for (const double slope : {axis.slope[0], axis.slope[1]}) {
      if (!as_whole(2 * slope * pitch)) return false;
      moves |= slope != 0;
    }
  }
  return moves;
}

std::string cause_of_flatness(const PassOutput& output, const Baker& baker) {
  const double pitch = baker.graph().canvas.grid().x.pitch();
  const auto is_uniform = [](Value value) { return value->uniform; };
  if (std::all_of(output.channels.begin(), output.channels.end(), is_uniform)) {
    return baker.lowering().faded_a_whole_fractal
               ? "every octave of a fractal is too fine for the pixels, and was faded out; `freq` "
                 "is in cells per world unit, so lower it, or raise --size"
               : "nothing in it depends on position";
  }
  const std::vector<LatticeNote>& lattices = baker.lowering().lattices;
  const auto is_flat = [&](const LatticeNote& lattice) {
    return lattice.finer_octave || steps_by_whole_cells(lattice, pitch);
  };
  if (!lattices.empty() && std::all_of(lattices.begin(), lattices.end(), is_flat)) {
    const LatticeNote& lattice = lattices.front();
    return fmt::format(
        "most likely every pixel falls on the lattice of `{}` at {}; `freq` is in cells per world "
        "unit, so "
        "lower it",
        lattice.name, lattice.span.place());
  }
  return "look for a clamp, step or ramp that its input never crosses, or a `freq` that is far too "
         "low";
}

}  // namespace

std::optional<std::string> clipping_warning(const FileReport& file) {
  if (file.clipped == 0) return std::nullopt;
  const double percent = 100 * static_cast<double>(file.clipped) / pixels_of(file);
  const std::string stored =
      file.range ? fmt::format(" to {}..{}", (*file.range)[0], (*file.range)[1]) : "";
  return fmt::format(
      "warning: {}: {:.3g}% of the pixels of `{}` were clipped{}; its real range is "
      "{:.6g}..{:.6g}{}",
      file.path.string(), percent, file.name, stored,
      *std::min_element(file.min.begin(), file.min.end()),
      *std::max_element(file.max.begin(), file.max.end()),
      file.range ? "; widen its `range`, or use --range auto" : "");
}

std::optional<std::string> flatness_warning(const FileReport& file, const PassOutput& output,
                                            const Baker& baker) {
  // One tile of a world may well be all sea.
  if (file.min != file.max || pixels_of(file) == 1 || file.tile) return std::nullopt;
  // Nor is a constant a slip where it fills a slot of a set, as `out metallic = 0` does.
  const auto is_constant = [](Value value) { return constant_of(value).has_value(); };
  if (baker.graph().outputs.size() > 1 && !baker.lowering().faded_a_whole_fractal &&
      std::all_of(output.channels.begin(), output.channels.end(), is_constant)) {
    return std::nullopt;
  }
  return fmt::format("warning: {}: `{}` is constant, the same at every pixel: {}",
                     file.path.string(), file.name, cause_of_flatness(output, baker));
}

}  // namespace texkiln
