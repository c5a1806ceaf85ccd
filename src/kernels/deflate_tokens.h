// The two inner loops of the deflate encoder (RFC 1951): finding matches, and writing codes.
// formats/write/deflate.cpp does the rest.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "kernels/simd.h"

namespace texkiln {

/// Of any length from kShortestMatch; it is written in pieces of 3 to 258.
struct Match {
  std::uint32_t start;
  std::uint32_t length;
  std::uint32_t distance;
};
inline constexpr std::uint32_t kShortestMatch = 16;

/// The next piece of a match with `length` bytes to go. It never leaves fewer than 3.
constexpr std::uint32_t piece_of(std::uint32_t length) {
  return length <= 258 ? length : length <= 260 ? length - 3 : 258;
}

/// Distances have two symbols for each power of two, and the lower bits follow as they are.
constexpr int distance_extra_bits(std::uint32_t distance) {
  return 30 - std::countl_zero((distance - 1) | 2);
}
constexpr std::uint32_t distance_symbol(std::uint32_t distance) {
  const int extra = distance_extra_bits(distance);
  return 2 * extra + ((distance - 1) >> extra);
}

/// Stores runs of one byte, and repeats of 32 bytes or more, in rising order, and returns their
/// number. `matches` has room for size / kShortestMatch.
std::size_t find_matches(Simd simd, std::span<const std::uint8_t> bytes, Match* matches);

/// Bits in the order that they are written, the first lowest.
struct Code {
  std::uint32_t bits = 0;
  std::uint32_t count = 0;
};

/// Touches up to 8 bytes past those that it has written.
struct BitWriter {
  std::uint8_t* next;
  std::uint64_t pending = 0;
  std::uint64_t pending_count = 0;  ///< Below 8.

  /// At most 56 bits.
  void put(std::uint64_t bits, std::uint64_t count) {
    pending |= bits << pending_count;
    pending_count += count;
    std::memcpy(next, &pending, sizeof(pending));
    next += pending_count >> 3;
    pending >>= pending_count & 56;
    pending_count &= 7;
  }
  void put(Code code) { put(code.bits, code.count); }
  void align() { put(0, -pending_count & 7); }
};

/// So that four codes go into one BitWriter::put.
inline constexpr int kLongestCode = 14;

struct TokenCodes {
  std::array<Code, 256> literals;
  std::array<Code, 259> lengths;   ///< By length, with the extra bits.
  std::array<Code, 30> distances;  ///< By symbol.
};

/// Writes the matches, and the bytes between them as literals.
void write_tokens(Simd simd, std::span<const std::uint8_t> bytes, std::span<const Match> matches,
                  const TokenCodes& codes, BitWriter& writer);

}  // namespace texkiln
