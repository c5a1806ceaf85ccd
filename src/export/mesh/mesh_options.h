// What `--max-error` and `--textures` make of a preset, and what they refuse.
#pragma once

#include "export/derived_outputs.h"
#include "formats/writer.h"

namespace texkiln {

/// The height that `--textures` lays its maps on unless --out names one, or null for a plane. A
/// material's height is usually too slight to be worth triangles, so it counts only if --max-error
/// asks for them.
const Graph::Output* textured_height(const Graph& graph, const FileOptions& files);

/// Refuses either flag where it cannot apply, or is out of range. `window` is that of one file.
void check_mesh_options(const Graph& graph, const ImageSpec& spec, const Rect& window);

}  // namespace texkiln
