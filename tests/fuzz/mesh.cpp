// Fuzzes the readers of OBJ and glTF, and lays out whatever they accept in a small picture.
#include "file_holding.h"
#include "formats/read/mesh_builder.h"
#include "surface/mesh_map.h"

namespace texkiln {
namespace {

void read_every_field(const MeshMap& map) {
  constexpr int kSide = 16;
  std::array<double, kSide> centres{};
  for (int i = 0; i < kSide; ++i) centres[i] = (i + 0.5) / kSide;
  map.prepare_curvature(map.diagonal / 4);
  LocatedBlock located;
  Plane out(kSide, kSide);
  for (int kind = 0; kind <= static_cast<int>(SurfaceField::Kind::curvature); ++kind) {
    map.read({static_cast<SurfaceField::Kind>(kind), kind % 3, map.diagonal / 4},
             {kSide, kSide, centres.data(), centres.data()}, located, {out.row(0), kSide});
  }
}

/// Whether it might name another file. A JSON escape could hide that.
bool names_a_buffer(std::string_view text) {
  for (std::size_t at = 0; (at = text.find("\"uri\"", at)) != std::string_view::npos; ++at) {
    if (!text.substr(at).starts_with(R"("uri":"data:)")) return true;
  }
  return text.find("\\u") != std::string_view::npos;
}

}  // namespace
}  // namespace texkiln

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) try {
  using namespace texkiln;
  const std::string_view text(reinterpret_cast<const char*>(bytes), size);
  if (size == 0 || names_a_buffer(text)) return 0;
  const MeshRequest request{file_holding(bytes, size)};
  InputFile file(request.path);
  std::set<std::filesystem::path> opened;
  const bool is_gltf = text.starts_with('{') || text.starts_with("glTF");
  const MeshMap map(std::make_shared<const ShadedMesh>(is_gltf ? read_gltf(file, request, opened)
                                                               : read_obj(file, request)),
                    16, 16, 3);
  read_every_field(map);
  return 0;
} catch (const texkiln::Error&) {
  return 0;
}
