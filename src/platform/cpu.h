// What the processor can do.
#pragma once

#include <string_view>

namespace texkiln {

/// Whether both the CPU and the operating system support a feature, named as compilers name it:
/// "avx2", "f16c" or "aes". False for a name that this function does not know.
bool cpu_has(std::string_view feature);

}  // namespace texkiln
