// Turns blocks of floats into interleaved stored samples. formats/packer.h gives the formulas.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/band_sink.h"
#include "kernels/simd.h"

namespace texkiln {

enum class SampleType { u8, u16, f16, f32 };

constexpr std::size_t size_of(SampleType type) {
  return type == SampleType::u8 ? 1 : type == SampleType::f32 ? 4 : 2;
}

/// How one stored channel is made.
struct ChannelRule {
  static constexpr int kZero = -1;
  static constexpr int kOne = -2;

  int source = 0;  ///< A channel of the block, or one of the constants above.
  double low = 0;  ///< Integers store (v − low) / span, or sRGB(v).
  double span = 1;
  bool srgb = false;
  bool negate = false;  ///< Floats store −v.
};

/// Exact 8-bit sRGB in one look-up. The floats that share their top 16 bits span at most two codes,
/// so (entry + low 16 bits) >> 16 is the code, where the entry is chosen to carry at the right one.
struct SrgbTable {
  static constexpr float kFirst = 0x1p-13F;    ///< Has code 0.
  static constexpr float kLast = 1 + 0x1p-7F;  ///< Has code 256.

  std::array<std::uint32_t, 13 * 128 + 2> entries;
  float least;  ///< Anything less has a negative code.
};

struct Packing {
  SampleType type = SampleType::u8;
  int channels = 1;
  std::array<ChannelRule, 4> rules;
  bool dither = false;
  bool radiance = false;                  ///< Clips floats to what RGBE can hold.
  const SrgbTable* srgb_table = nullptr;  ///< Needed for 8-bit sRGB.
};

/// As BandSink::pack.
std::int64_t pack_block(Simd simd, const Packing& packing, const FloatBlock& block,
                        std::uint8_t* rows, std::ptrdiff_t row_bytes);

}  // namespace texkiln
