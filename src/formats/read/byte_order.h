// Guessing that a headerless file was read in the wrong byte order.
#pragma once

#include "formats/read/input_file.h"

namespace texkiln {

/// Whether a stretch from the middle of the file is far smoother with the bytes of each sample the
/// other way round than as `big_endian` says. Leaves the file at its start.
bool seems_byte_swapped(InputFile& file, const ImageInfo& info, bool big_endian);

}  // namespace texkiln
