// The two checksums of a PNG file, several times faster than zlib's.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/simd.h"

namespace texkiln {

/// Continues an Adler-32 (RFC 1950), which starts at 1.
std::uint32_t update_adler(Simd simd, std::uint32_t adler, std::span<const std::uint8_t> bytes);

/// Shortens a message without changing its CRC-32. Returns how many bytes from its start `folded`
/// stands for, which is 0 for a short message or a target that lacks carry-less multiplication.
/// The CRC's initial inversion is already in `folded`.
std::size_t fold_crc(Simd simd, std::span<const std::uint8_t> bytes,
                     std::array<std::uint8_t, 64>& folded);

}  // namespace texkiln
