// Short names for the vectors that kernels compute with. Compiled once for each target.
//
// Only operations that give the same bits on every target may touch a value that reaches a pixel:
// no MulAdd, no approximate reciprocal, no horizontal sum, and no Min, Max or ConvertTo of NaN.
#if defined(TEXKILN_KERNELS_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXKILN_KERNELS_VECTOR_INL_H
#undef TEXKILN_KERNELS_VECTOR_INL_H
#else
#define TEXKILN_KERNELS_VECTOR_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

// Loops over axes, corners and the like must unroll, so that their arrays can live in registers.
#ifndef TEXKILN_UNROLL
#define TEXKILN_UNROLL _Pragma("GCC unroll 16")
#endif

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kFloats;
inline constexpr hn::ScalableTag<std::int32_t> kInts;
inline constexpr hn::ScalableTag<std::uint32_t> kBits;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));

using Floats = hn::Vec<hn::ScalableTag<float>>;
using Ints = hn::Vec<hn::ScalableTag<std::int32_t>>;
using Bits = hn::Vec<hn::ScalableTag<std::uint32_t>>;
using Mask = hn::Mask<hn::ScalableTag<float>>;

HWY_INLINE Floats splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Bits splat_bits(std::uint32_t value) { return hn::Set(kBits, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE Bits load(const std::uint32_t* from) { return hn::LoadU(kBits, from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, kFloats, to); }

HWY_INLINE Bits bits_of(Floats value) { return hn::BitCast(kBits, value); }
HWY_INLINE Floats from_bits(Bits bits) { return hn::BitCast(kFloats, bits); }
HWY_INLINE Ints as_signed(Bits bits) { return hn::BitCast(kInts, bits); }
/// The bits are read as a signed integer.
HWY_INLINE Floats to_float(Bits bits) { return hn::ConvertTo(kFloats, as_signed(bits)); }

/// Adding this to a float below 2^22 rounds it to a whole number and leaves that in the low bits.
inline constexpr float kRounder = 0x1.8p23F;

/// A whole float below 2^22 in size as a two's-complement integer. Anything larger gives nonsense,
/// but the same nonsense on every target.
HWY_INLINE Bits to_integer(Floats whole) {
  return bits_of(whole + splat(kRounder)) - bits_of(splat(kRounder));
}

HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(kFloats, mask); }
HWY_INLINE Floats choose(Mask mask, Floats yes, Floats no) { return hn::IfThenElse(mask, yes, no); }

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
