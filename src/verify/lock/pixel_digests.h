// Bakes the outputs and definitions of a lock to digests of their floats.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "export/file_plan.h"

namespace texkiln {

struct PixelDigests {
  /// Of each output, and each call that a definition is or lists. One that cannot be baked has a
  /// digest that says so, or none if it only lacked memory, which another machine may have.
  std::unordered_map<const Expr*, Digest> values;
  std::unordered_map<const Graph::Output*, Digest> mesh_normals;
  std::optional<std::array<double, 2>> measured_range;  ///< For `--range auto` under a window.
};

/// Throws where a bake of the outputs would. A definition that fails gets a note.
PixelDigests bake_digests(const Graph& graph, const FilePlan& plan,
                          std::span<const Graph::NamedValue* const> definitions,
                          const RunOptions& run);

}  // namespace texkiln
