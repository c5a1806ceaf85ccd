#include "kernels/checksum.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/checksum.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

/// Of n bytes, byte i adds itself to the low sum and (n − i) times itself to the high one. With i =
/// step·kStride + place, that weight is (steps − step)·kStride − place, so it is enough to keep a
/// sum for each place and the sum of all those sums after each step.
std::uint32_t update_adler(std::uint32_t adler, const std::uint8_t* bytes, std::size_t size) {
  constexpr std::uint64_t kModulus = 65521;
  constexpr std::size_t kStride = 4 * kLanes;
  constexpr std::size_t kMostSteps = 2048;  // Keeps 4·255·steps²/2 below 2^32.
  std::uint64_t low = adler & 0xFFFF;
  std::uint64_t high = adler >> 16;
  while (size >= kStride) {
    const std::size_t steps = std::min(kMostSteps, size / kStride);
    const Bits byte = splat_bits(0xFF);
    Bits sum0 = hn::Zero(kBits), sum1 = sum0, sum2 = sum0, sum3 = sum0, running = sum0;
    for (std::size_t step = 0; step < steps; ++step, bytes += kStride) {
      const Bits word = load(reinterpret_cast<const std::uint32_t*>(bytes));
      sum0 = sum0 + hn::And(word, byte);
      sum1 = sum1 + hn::And(hn::ShiftRight<8>(word), byte);
      sum2 = sum2 + hn::And(hn::ShiftRight<16>(word), byte);
      sum3 = sum3 + hn::ShiftRight<24>(word);
      running = running + ((sum0 + sum1) + (sum2 + sum3));
    }
    std::uint32_t sums[5][kLanes];
    hn::StoreU(sum0, kBits, sums[0]);
    hn::StoreU(sum1, kBits, sums[1]);
    hn::StoreU(sum2, kBits, sums[2]);
    hn::StoreU(sum3, kBits, sums[3]);
    hn::StoreU(running, kBits, sums[4]);
    high += low * steps * kStride;
    for (int lane = 0; lane < kLanes; ++lane) high += std::uint64_t{sums[4][lane]} * kStride;
    for (std::uint64_t place = 0; place < kStride; ++place) {
      low += sums[place % 4][place / 4];
      high -= place * sums[place % 4][place / 4];
    }
    low %= kModulus;
    high %= kModulus;
    size -= steps * kStride;
  }
  for (std::size_t i = 0; i < size; ++i) high += low += bytes[i];
  return static_cast<std::uint32_t>((high % kModulus) << 16 | low % kModulus);
}

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

std::size_t fold_crc(const std::uint8_t* /*bytes*/, std::size_t /*size*/,
                     std::uint8_t* /*folded*/) {
  return 0;
}

#else

constexpr hn::Full128<std::uint64_t> kPair;
constexpr hn::Full128<std::uint8_t> kPairBytes;
using Pair = hn::Vec<hn::Full128<std::uint64_t>>;

HWY_INLINE Pair load_pair(const std::uint8_t* bytes) {
  return hn::BitCast(kPair, hn::LoadU(kPairBytes, bytes));
}

HWY_INLINE Pair fold(Pair sum, Pair powers, const std::uint8_t* next) {
  return hn::CLMulLower(sum, powers) ^ hn::CLMulUpper(sum, powers) ^ load_pair(next);
}

/// Gopal and others, "Fast CRC Computation for Generic Polynomials Using PCLMULQDQ" (Intel, 2009).
std::size_t fold_crc(const std::uint8_t* bytes, std::size_t size, std::uint8_t* folded) {
  if (size < 128) return 0;
  // x^(512 + 32) and x^(512 − 32) modulo the polynomial, bit-reflected.
  constexpr std::uint64_t kPowers[2] = {0x154442BD4, 0x1C6E41596};
  constexpr std::uint64_t kInversion[2] = {0xFFFFFFFF, 0};
  const Pair powers = hn::LoadU(kPair, kPowers);
  Pair sum0 = load_pair(bytes) ^ hn::LoadU(kPair, kInversion);
  Pair sum1 = load_pair(bytes + 16);
  Pair sum2 = load_pair(bytes + 32);
  Pair sum3 = load_pair(bytes + 48);
  std::size_t at = 64;
  for (; at + 64 <= size; at += 64) {
    sum0 = fold(sum0, powers, bytes + at);
    sum1 = fold(sum1, powers, bytes + at + 16);
    sum2 = fold(sum2, powers, bytes + at + 32);
    sum3 = fold(sum3, powers, bytes + at + 48);
  }
  hn::StoreU(hn::BitCast(kPairBytes, sum0), kPairBytes, folded);
  hn::StoreU(hn::BitCast(kPairBytes, sum1), kPairBytes, folded + 16);
  hn::StoreU(hn::BitCast(kPairBytes, sum2), kPairBytes, folded + 32);
  hn::StoreU(hn::BitCast(kPairBytes, sum3), kPairBytes, folded + 48);
  return at;
}

#endif

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
std::uint32_t texkiln::update_adler(Simd simd, std::uint32_t adler,
                                    std::span<const std::uint8_t> bytes) {
  return TEXKILN_DISPATCH(simd, update_adler)(adler, bytes.data(), bytes.size());
}

std::size_t texkiln::fold_crc(Simd simd, std::span<const std::uint8_t> bytes,
                              std::array<std::uint8_t, 64>& folded) {
  return TEXKILN_DISPATCH(simd, fold_crc)(bytes.data(), bytes.size(), folded.data());
}
#endif
