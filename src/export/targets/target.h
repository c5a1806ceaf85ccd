// What `--for ENGINE` changes about a bake. docs/engines.md has each convention.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "export/file_plan.h"

namespace texkiln {

enum class ExportTarget { unreal, unity, godot, blender, gltf };

/// As the flag spells them, in the order of the enumerators.
const std::vector<std::string>& engine_names();
std::string_view name_of(ExportTarget engine);

/// What flags have settled, which the engine must leave alone.
struct Settled {
  bool size = false;
  bool grid = false;
  bool green = false;
};

struct EngineFit {
  Conventions conventions;
  std::vector<std::string> notes;  ///< What the user should know, a sentence each.
};

/// Whether a preset is flat and has a number named `height`. Off the vertex grid, a `roughness` or
/// `orm` marks it as a material instead.
bool is_landscape(const Graph& graph);

/// Sets the canvas of `source`, and `files`. Refuses a landscape whose tiles, or whose `window`,
/// the engine would not take, unless nobody chose its size and a better one can be taken.
EngineFit fit_to_engine(ExportTarget engine, Settled settled, const std::optional<Rect>& window,
                        Source& source, FileOptions& files);

}  // namespace texkiln
