// BMP files whose palette indices are run-length coded, which stb_image does not read. ImageMagick
// and GIMP save any picture of few colours so.
#pragma once

#include <memory>

#include "formats/read/input_file.h"

namespace texkiln {

bool is_run_length_bmp(InputFile& file);

/// Gives RGB. Pixels that the file skips have the first colour of its palette.
std::unique_ptr<RowSource> open_run_length_bmp(InputFile& file);

}  // namespace texkiln
