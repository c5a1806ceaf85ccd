// A deflate encoder (RFC 1951) for filtered pictures: long matches only, and one Huffman code for
// each piece. Pieces are independent and end on a byte, so they can be made on any thread and then
// joined. The bytes depend on nothing but the input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/band_sink.h"
#include "kernels/simd.h"

namespace texkiln {

/// No piece is longer than its stored form: blocks of up to 65,535 bytes with 5 of header.
constexpr std::size_t deflate_bound(std::size_t size) { return size + 5 * (size / 65535 + 1); }

/// What `append_deflated` needs while it works. A literal takes at most 14 bits; a match takes at
/// most 46 for each piece, which is under 6 a byte; the header takes at most 74 + 316·7 bits.
constexpr std::size_t deflate_room(std::size_t size) { return size / 4 * 7 + 512; }

/// Appends one piece of under 2^31 bytes. About 128 KiB is best. `last` ends the stream.
void append_deflated(Simd simd, std::span<const std::uint8_t> bytes, bool last, Bytes& stream);

}  // namespace texkiln
