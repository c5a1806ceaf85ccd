// The canvas: its settings, and the grid of pixels that they describe.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/georeference.h"
#include "base/mesh_loader.h"
#include "base/span.h"
#include "ir/grid.h"
#include "surface/surface_map.h"

namespace texkiln {

enum class Projection { flat, equirect, cube };
inline constexpr std::array<std::string_view, 3> kProjectionNames = {"flat", "equirect", "cube"};

struct Canvas {
  static constexpr int kMaxEdge = 1 << 20;
  /// The most pixels in one file, or in a pass over the whole canvas.
  static constexpr double kMaxPixels = 0x1p36;

  int width = 1024;
  int height = 1024;
  int depth = 1;
  double extent = 1;
  double thickness = 0;  ///< The `depth` key: world units in z. 0 gives cubic voxels.
  std::array<double, 4> origin{};
  bool vertex_grid = false;
  std::array<bool, 3> wrap{};
  std::uint64_t seed = 0;
  /// Where the canvas lies on a map, as one cell that covers all of it. Null if it lies on none.
  std::shared_ptr<const Georeference> ground;
  bool size_is_default = true;
  Projection projection = Projection::flat;
  MeshRequest mesh;  ///< With no path, there is none.
  int padding = 16;
  /// What `projection` or `mesh` came to. Null if the canvas is flat.
  std::shared_ptr<const SurfaceMap> surface;

  /// Applies one flag or `canvas` entry, as typed. Errors point at `span` if it has a place.
  void set(std::string_view key, std::string_view value, Span span = {});
  static const std::vector<std::string>& keys();

  friend bool operator==(const Canvas&, const Canvas&) = default;

  /// As the flags spell them.
  [[nodiscard]] std::string size_text() const;
  [[nodiscard]] std::string wrap_text() const;

  [[nodiscard]] bool is_cube() const { return projection == Projection::cube; }
  /// The pictures that it has: those of a volume, or the faces of a cube.
  [[nodiscard]] int slices() const { return is_cube() ? 6 : depth; }

  /// Refuses settings that are each valid but make no grid together. A surface's grid is that of
  /// its picture, as op::ReadSurface has it.
  [[nodiscard]] Grid grid() const;
  /// World units across, down and through it. With no `thickness`, a flat canvas is one cut through
  /// a cube.
  [[nodiscard]] std::array<double, 3> spans() const;
  /// World units after which each axis repeats; 0 where it does not wrap.
  [[nodiscard]] std::array<double, 3> periods() const;
};

}  // namespace texkiln
