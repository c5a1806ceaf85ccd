// Encoders for the block formats that graphics cards sample: each stores 4×4 pixels in 8 or 16
// bytes. The formats are those of the Khronos Data Format Specification, chapters S3TC, RGTC and
// BPTC.
//
// A block's bytes follow from its own pixels alone, on every target. They are frozen as pixels are,
// so no constant or order of arithmetic in these encoders may change.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/simd.h"

namespace texkiln {

/// 4×4 pixels in reading order. Each has red in its lowest byte, then green, blue and alpha.
using Texels = std::array<std::uint32_t, 16>;

/// Where blocks go: block i starts at `first + i * stride`.
struct BlockPlaces {
  std::uint8_t* first = nullptr;
  std::size_t stride = 0;

  [[nodiscard]] std::uint8_t* operator[](std::size_t i) const { return first + i * stride; }
};

/// 8 bytes of red, green and blue. No pixel is transparent, so they also serve as half of BC3.
void encode_bc1(Simd simd, std::span<const Texels> blocks, BlockPlaces out);

/// 8 bytes of one channel, which also serve as half of BC3 or BC5. 0 and 255 stay exact.
void encode_bc4(Simd simd, std::span<const Texels> blocks, int channel, BlockPlaces out);

/// 16 bytes of all four channels. A block of one colour stays exact, and so
/// does the alpha of one that is wholly opaque or wholly clear.
void encode_bc7(Simd simd, std::span<const Texels> blocks, BlockPlaces out);

}  // namespace texkiln
