// Canonical Huffman codes of limited length, as deflate uses them (RFC 1951, section 3.2.2).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/deflate_tokens.h"

namespace texkiln {

inline constexpr std::size_t kMostSymbols = 286;

/// Gives each symbol with a count above 0 a code of at most `longest` bits, which is 15 or less.
/// The code is always complete: if fewer than two symbols are used, unused ones fill it up.
void make_huffman_codes(std::span<const std::uint32_t> counts, int longest, std::span<Code> codes);

}  // namespace texkiln
