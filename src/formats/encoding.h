// How samples are stored, whatever file holds them.
#pragma once

#include "kernels/quantize.h"

namespace texkiln {

struct Encoding {
  SampleType samples = SampleType::u8;

  [[nodiscard]] constexpr int bits() const { return 8 * static_cast<int>(size_of(samples)); }
  /// Floats are stored as computed, so a range and dither have no effect on them.
  [[nodiscard]] constexpr bool is_float() const {
    return samples == SampleType::f16 || samples == SampleType::f32;
  }
  friend bool operator==(const Encoding&, const Encoding&) = default;
};

inline constexpr Encoding kUint8{SampleType::u8};
inline constexpr Encoding kUint16{SampleType::u16};
inline constexpr Encoding kHalf{SampleType::f16};
inline constexpr Encoding kFloat{SampleType::f32};

}  // namespace texkiln
