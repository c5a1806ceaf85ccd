// The bits of a BC7 block, for the modes that the encoder uses.
#pragma once

#include <array>
#include <cstdint>

namespace texkiln {

struct Bc7Line {
  std::array<std::uint32_t, 2> ends{};  ///< A byte for each channel, with any p-bit as its lowest.
  std::uint64_t indices = 0;            ///< Four bits for each pixel, and 0 for another subset's.
};

struct Bc7Block {
  int mode = 6;  ///< 1, or 3 to 7.
  /// The partition in modes 1, 3 and 7. In 4 and 5 it is the rotation, plus 4 where the colour has
  /// the longer indices of mode 4.
  int variant = 0;
  /// The subsets. In modes 4 and 5, the colour and then the channel that is kept apart.
  std::array<Bc7Line, 2> lines;
};

/// Writes 16 bytes.
void store_bc7(Bc7Block block, std::uint8_t* out);

/// A block that decodes to exactly this colour at every pixel.
Bc7Block solid_bc7(std::uint32_t color);

}  // namespace texkiln
