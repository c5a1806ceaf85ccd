// The reader of each format, for open_image to choose from.
#pragma once

#include <memory>

#include "formats/read/input_file.h"
#include "formats/read/open_image.h"

namespace texkiln {

std::unique_ptr<RowSource> open_png(InputFile file);
std::unique_ptr<RowSource> open_exr(InputFile file);
std::unique_ptr<RowSource> open_tiff(InputFile file);
std::unique_ptr<RowSource> open_dds(InputFile file);
/// `format` is "JPEG", "TGA", "BMP" or "HDR".
std::unique_ptr<RowSource> open_with_stb(InputFile file, const std::string& format);
std::unique_ptr<RowSource> open_csv(InputFile file, const RawShape& shape);
/// 8 and 16 bits are unsigned, and 32 are float.
std::unique_ptr<RowSource> open_headerless(InputFile file, int bits, const ReadOptions& options);

/// Reads `stored` whole and turns it upright. `orientation` is 1 to 8, as TIFF 6.0 numbers them;
/// 1 is upright already and gives `stored` back.
std::unique_ptr<RowSource> turn_upright(std::unique_ptr<RowSource> stored, int orientation,
                                        const std::filesystem::path& path);

}  // namespace texkiln
