// What anyone's image files hold, and what is wrong with them, in one pass over each.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "formats/read/open_image.h"
#include "verify/inspect/cracks.h"
#include "verify/inspect/levels.h"
#include "verify/inspect/likeness.h"
#include "verify/inspect/seams.h"

namespace texkiln {

struct Occurrences {
  std::int64_t samples = 0;
  PixelPlace first;
};

/// Something that is very likely a fault. A seam is none, since not every picture is meant to tile.
struct Finding {
  /// nan, infinity, flat, eight_bit_data, half_float_data, clipped or gamma_on_grey.
  std::string kind;
  std::string message;
};

/// Channels and axes are those of the largest mip level, while the occurrences cover all levels.
struct FileFacts {
  std::filesystem::path path;
  ImageInfo info;
  std::vector<ChannelFacts> channels;
  std::vector<AxisFacts> axes;  ///< x, y, and z for a volume.
  Occurrences nan;
  Occurrences infinity;
  Occurrences no_data;
  std::vector<Finding> findings;
  Likeness likeness;
};

struct Inspection {
  std::vector<FileFacts> files;
  std::vector<TileSet> tile_sets;

  /// Whether there is no finding and no crack.
  [[nodiscard]] bool clean() const;
};

/// Headerless files have `shape`, or must be square if its width is 0. Throws on the first file
/// that cannot be read.
Inspection inspect_files(std::span<const std::filesystem::path> paths, const RawShape& shape = {});

}  // namespace texkiln
