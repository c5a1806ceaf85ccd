// The standard streams, where the C++ library is not enough.
#pragma once

#include <cstddef>
#include <span>

namespace texkiln {

/// Whether a person may be watching standard error.
bool standard_error_is_terminal();

/// Waits for at least one byte, but not for the buffer to fill. Returns 0 at the end of the input.
std::size_t read_standard_input(std::span<char> buffer);

/// A path that leads to the file behind standard input, if there is one.
inline constexpr const char* kStandardInputPath = "/dev/stdin";

}  // namespace texkiln
