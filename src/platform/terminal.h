// The standard streams, where the C++ library is not enough.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

namespace texkiln {

/// Whether a person may be watching standard error.
bool standard_error_is_terminal();

/// Waits for at least one byte, but not for the buffer to fill. Returns 0 at the end of the input.
std::size_t read_standard_input(std::span<char> buffer);

/// For is_same_file: stands for the file behind standard input, if there is one.
std::filesystem::path standard_input_path();

}  // namespace texkiln
