// What a preview shows: a preset's baked outputs, and where they lie.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/grid.h"
#include "texkiln/image.h"

namespace texkiln::preview {

struct Map {
  std::string name;
  Image image;
  double low = 0;  ///< What integer formats span.
  double high = 1;
};

/// At least one map; all are of one size.
struct Subject {
  std::vector<Map> maps;
  GridAxis x;
  Rect window;
  std::vector<int> slices;    ///< Which of a volume's slices the maps hold.
  bool shared_edges = false;  ///< The last row and column are the next tile's first.
  bool wraps_x = false;       ///< Whether the maps go on past their edges by repeating.
  bool wraps_y = false;

  [[nodiscard]] int width() const { return maps[0].image.width; }
  [[nodiscard]] int height() const { return maps[0].image.height; }

  /// The map of that name, or null if there is none or it is of another type.
  [[nodiscard]] const Map* find(std::string_view name, PixelType type = PixelType::number) const {
    for (const Map& map : maps) {
      if (map.name == name && map.image.type == type) return &map;
    }
    return nullptr;
  }
};

}  // namespace texkiln::preview
