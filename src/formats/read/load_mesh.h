// Reads an OBJ, glTF or .glb file. It opens no material and no texture.
#pragma once

#include "base/mesh_loader.h"

namespace texkiln {

/// A MeshLoader.
LoadedMesh load_mesh(const MeshRequest& request, std::set<std::filesystem::path>& opened);

}  // namespace texkiln
