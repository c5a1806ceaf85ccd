#include "formats/read/load_mesh.h"

#include "base/suggest.h"
#include "formats/read/mesh_builder.h"

namespace texkiln {

LoadedMesh load_mesh(const MeshRequest& request, std::set<std::filesystem::path>& opened) {
  opened.insert(request.path);
  const std::string extension = lower_case(request.path.extension().string());
  if (extension != ".obj" && extension != ".gltf" && extension != ".glb") {
    throw read_error(request.path, "a mesh is an .obj, .gltf or .glb file; export it as one");
  }
  InputFile file(request.path);
  if (file.size() > std::uint64_t{1} << 31) throw file.error("it is over 2 GiB, the limit");
  return extension == ".obj" ? read_obj(file, request) : read_gltf(file, request, opened);
}

}  // namespace texkiln
