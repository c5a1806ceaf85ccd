// Turning and flipping a picture that its file does not store from the top left.
#pragma once

#include <memory>

#include "formats/read/input_file.h"

namespace texkiln {

/// Reads `stored` whole and turns it upright. `orientation` is 1 to 8, as TIFF 6.0 numbers them;
/// 1 is upright already and gives `stored` back.
std::unique_ptr<RowSource> turn_upright(std::unique_ptr<RowSource> stored, int orientation,
                                        const std::filesystem::path& path);

}  // namespace texkiln
