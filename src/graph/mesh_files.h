// The mesh that a canvas names. It is read once, however often the graph is built.
#pragma once

#include "graph/canvas.h"
#include "surface/mesh_map.h"

namespace texkiln {

class MeshFiles {
 public:
  explicit MeshFiles(MeshLoader load = {}) : load_(std::move(load)) {}

  /// The canvas's mesh, laid out at its size. Adds to `notes`.
  std::shared_ptr<const MeshMap> get(const Canvas& canvas, std::vector<std::string>& notes);

  /// Every file that was read, or that could not be.
  [[nodiscard]] const std::set<std::filesystem::path>& paths() const { return paths_; }

 private:
  MeshLoader load_;
  std::set<std::filesystem::path> paths_;
  // The last that was asked for.
  MeshRequest request_;
  std::shared_ptr<const ShadedMesh> mesh_;
  std::array<int, 3> layout_{};  ///< Width, height and padding.
  std::shared_ptr<const MeshMap> map_;
  std::vector<std::string> notes_;
};

}  // namespace texkiln
