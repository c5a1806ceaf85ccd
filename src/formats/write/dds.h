// What the rest of the program needs to know of the DDS files that it writes.
#pragma once

#include "formats/writer.h"

namespace texkiln {

/// More programs read the classic header, so the DX10 one is used only if it was asked for, or the
/// classic one has no name for the format.
bool has_dx10_header(const ImageSpec& spec);

}  // namespace texkiln
