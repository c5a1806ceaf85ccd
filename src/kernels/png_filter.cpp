#include "kernels/png_filter.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/png_filter.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<std::uint8_t> kOctets;
constexpr std::size_t kOctetLanes = hn::MaxLanes(kOctets);
using Octets = hn::Vec<hn::ScalableTag<std::uint8_t>>;

/// Paeth's predictor, rearranged to need no more than 8 bits. With the corner between the other
/// two, the answer is the corner unless one is at least twice as far from it as the other; then it
/// is the farther one. Saturation makes the same rule pick the farther one for a corner outside.
HWY_INLINE Octets paeth(Octets left, Octets above, Octets corner) {
  const Octets low = hn::Min(left, above);
  const Octets high = hn::Max(left, above);
  const Octets down = hn::SaturatedSub(corner, low);
  const Octets up = hn::SaturatedSub(high, corner);
  const auto take_low = hn::Min(hn::SaturatedSub(down, up), up) == up;
  const auto take_high = hn::Min(hn::SaturatedSub(up, down), down) == down;
  return hn::IfThenElse(take_low, low, hn::IfThenElse(take_high, high, corner));
}

/// `samples` and `above` can be read from `pixel_bytes` before.
template <PngFilter kFilter>
HWY_INLINE Octets residual(const std::uint8_t* samples, const std::uint8_t* above,
                           std::size_t pixel_bytes) {
  const Octets own = hn::LoadU(kOctets, samples);
  if constexpr (kFilter == PngFilter::none) return own;
  const Octets left = hn::LoadU(kOctets, samples - pixel_bytes);
  if constexpr (kFilter == PngFilter::sub) return own - left;
  const Octets up = hn::LoadU(kOctets, above);
  if constexpr (kFilter == PngFilter::up) return own - up;
  if constexpr (kFilter == PngFilter::average) {
    return own - hn::AverageRound(left, up) + hn::And(hn::Xor(left, up), hn::Set(kOctets, 1));
  }
  return own - paeth(left, up, hn::LoadU(kOctets, above - pixel_bytes));
}

/// Filters act on like bytes of neighbouring pixels, so bytes can be swapped afterwards.
HWY_INLINE void store_residual(Octets bytes, bool wide, std::size_t at, std::uint8_t* to) {
#if HWY_TARGET == HWY_SCALAR
  hn::StoreU(bytes, kOctets, to + (wide ? at ^ 1 : at));
#else
  if (wide) {
    const auto pairs = hn::BitCast(hn::ScalableTag<std::uint16_t>(), bytes);
    bytes = hn::BitCast(kOctets, hn::Or(hn::ShiftLeft<8>(pairs), hn::ShiftRight<8>(pairs)));
  }
  hn::StoreU(bytes, kOctets, to + at);
#endif
}

template <PngFilter kFilter>
void filter_with(const PngRow row, std::uint8_t* to) {
  const std::uint8_t* above = kFilter <= PngFilter::sub ? row.samples : row.above;
  // The first pixel has zeros to its left.
  constexpr std::size_t kMostPixelBytes = 8;
  std::uint8_t first[2][2 * kMostPixelBytes + kOctetLanes] = {};
  std::memcpy(first[0] + kMostPixelBytes, row.samples, row.pixel_bytes);
  std::memcpy(first[1] + kMostPixelBytes, above, row.pixel_bytes);
  for (std::size_t i = 0; i < row.pixel_bytes; i += kOctetLanes) {
    const std::size_t at = kMostPixelBytes + i;
    store_residual(residual<kFilter>(first[0] + at, first[1] + at, row.pixel_bytes), row.wide, i,
                   to);
  }
  for (std::size_t i = row.pixel_bytes; i < row.bytes; i += kOctetLanes) {
    store_residual(residual<kFilter>(row.samples + i, above + i, row.pixel_bytes), row.wide, i, to);
  }
}

}  // namespace

void filter_row(PngFilter filter, const PngRow& row, std::uint8_t* to) {
  *to++ = static_cast<std::uint8_t>(filter);
  switch (filter) {
    case PngFilter::none:
      return filter_with<PngFilter::none>(row, to);
    case PngFilter::sub:
      return filter_with<PngFilter::sub>(row, to);
    case PngFilter::up:
      return filter_with<PngFilter::up>(row, to);
    case PngFilter::average:
      return filter_with<PngFilter::average>(row, to);
    case PngFilter::paeth:
      return filter_with<PngFilter::paeth>(row, to);
  }
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void texkiln::filter_row(Simd simd, PngFilter filter, const PngRow& row, std::uint8_t* to) {
  TEXKILN_DISPATCH(simd, filter_row)(filter, row, to);
}
#endif
