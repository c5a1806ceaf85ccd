// Opens an image file of any format in format_table.cpp. No gamma is ever applied.
//
// Memory follows the width, except for what must be held whole: interlaced PNG, turned or flipped
// TIFF, JPEG, TGA, BMP, HDR and WebP. A fault in the file, whether found on opening or on reading a
// row, is an ErrorKind::bad_input that names the file and the cause.
#pragma once

#include <filesystem>
#include <memory>

#include "formats/format.h"
#include "formats/read/row_source.h"

namespace texkiln {

inline constexpr int kMaxImageSide = 1 << 22;
/// Of an image that is held whole: width · height · channels.
inline constexpr double kMaxHeldSamples = 1 << 30;

/// The layout of a file that does not record it. A CSV uses only `depth` and `channels`.
struct RawShape {
  int width = 0;  ///< 0 if it is not known.
  int height = 0;
  int depth = 1;
  int channels = 1;
  int raw_bits = 16;  ///< 8, 16 or 32 (floats), for a .raw file. Other extensions say theirs.
  bool big_endian = false;
};

struct ReadOptions {
  RawShape shape;  ///< Ignored for files with a header.
  /// Takes a headerless file of unknown size as a square, if it can be one, and notes that.
  bool guess_square = false;
};

std::unique_ptr<RowSource> open_image(const std::filesystem::path& path,
                                      const ReadOptions& options = {});

/// Bits in a sample of a headerless format, of which only .raw leaves that to `shape`.
int headerless_bits(const Format& format, const RawShape& shape);

/// Whether a file is headerless or CSV, and so does not record its whole shape.
bool is_bare(const std::filesystem::path& path);

/// The number of samples in such a file.
double count_bare_samples(const std::filesystem::path& path, int raw_bits);

}  // namespace texkiln
