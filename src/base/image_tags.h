// What a file says about the meaning of its samples. Readers report it, and apply none of it.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/georeference.h"

namespace texkiln {

/// What the last of two or four channels is.
enum class AlphaKind { straight, premultiplied, unrelated };

struct ImageTags {
  AlphaKind alpha = AlphaKind::straight;
  bool is_lossy = false;     ///< So channels that were equal may have come apart a little.
  int exif_orientation = 1;  ///< 1 to 8, as TIFF 6.0 numbers them; 1 is upright.
  /// A sample stands for scale · sample + offset.
  double scale = 1;
  double offset = 0;
  bool in_feet = false;  ///< The unit of that value.
  std::optional<Georeference> georeference;
  std::vector<std::filesystem::path> side_files;  ///< Others that were read to learn all this.

  [[nodiscard]] bool is_scaled() const { return scale != 1 || offset != 0; }
};

}  // namespace texkiln
