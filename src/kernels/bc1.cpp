// The BC1 encoder: one line through a block's colours, with ends of 5, 6 and 5 bits and four steps.
// Ends so coarse can miss every colour of a smooth block, so its mean colour is tried as well,
// through ends whose step at one third is nearest to it.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "kernels/block_compression.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bc1.cpp"
#include <hwy/foreach_target.h>

#include "kernels/block_fit-inl.h"
#include "kernels/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

constexpr LineFormat kBc1 = {{5, 6, 5}, LowBits::free, 2};

/// For each sample, the codes of two ends and then what they give, a byte each.
using ThirdsTable = std::array<std::int32_t, 256>;

/// Graphics cards place the step a little differently, so ends that are near each other win ties.
ThirdsTable thirds_table(int bits) {
  const auto widened = [bits](int code) { return code << (8 - bits) | code >> (2 * bits - 8); };
  ThirdsTable table{};
  for (int sample = 0; sample < 256; ++sample) {
    int least = INT32_MAX;
    const int near = sample >> (8 - bits);
    for (int first = std::max(0, near - 3); first < std::min(1 << bits, near + 4); ++first) {
      for (int second = std::max(0, near - 3); second < std::min(1 << bits, near + 4); ++second) {
        const int thrice = 2 * widened(first) + widened(second);
        const int cost = 16 * std::abs(thrice - 3 * sample) + 8 * std::abs(thrice / 3 - sample) +
                         std::abs(first - second);
        if (cost < least) table[sample] = first | second << 8 | (thrice + 1) / 3 << 16;
        least = std::min(least, cost);
      }
    }
  }
  return table;
}

Fit fit_mean(const Spread<3>& spread) {
  static const std::array<ThirdsTable, 2> tables = {thirds_table(5), thirds_table(6)};
  const Bits step_one = splat_bits(0x11111111);
  Fit fit = {splat(0), {splat_bits(0), splat_bits(0)}, {step_one, step_one}};
  for (int c = 2; c >= 0; --c) {
    const Bits entry = hn::BitCast(
        kBits, hn::GatherIndex(kInts, tables[c % 2].data(), as_signed(to_integer(spread.mean[c]))));
    fit.ends[0] = hn::ShiftLeft<8>(fit.ends[0]) | (entry & splat_bits(0xFF));
    fit.ends[1] = hn::ShiftLeft<8>(fit.ends[1]) | (hn::ShiftRight<8>(entry) & splat_bits(0xFF));
    const Floats miss = to_float(hn::ShiftRight<16>(entry)) - spread.mean[c];
    fit.error = fit.error + spread.scatter[c][c] + spread.count * miss * miss;
  }
  return fit;
}

HWY_INLINE Bits to_565(Bits end) {
  const Bits byte = splat_bits(0xFF);
  return hn::ShiftLeft<11>(end & byte) | hn::ShiftLeft<5>(hn::ShiftRight<8>(end) & byte) |
         hn::ShiftRight<16>(end);
}

/// Eight indices of four bits each, as two bits each.
HWY_INLINE Bits squeezed(Bits indices) {
  indices = (indices | hn::ShiftRight<2>(indices)) & splat_bits(0x0F0F0F0F);
  indices = (indices | hn::ShiftRight<4>(indices)) & splat_bits(0x00FF00FF);
  return (indices | hn::ShiftRight<8>(indices)) & splat_bits(0xFFFF);
}

/// The two words of each block.
std::array<Bits, 2> lay_out(const Fit& fit) {
  const Bits first = to_565(fit.ends[0]);
  const Bits second = to_565(fit.ends[1]);
  Bits steps = squeezed(fit.indices[0]) | hn::ShiftLeft<16>(squeezed(fit.indices[1]));
  // The greater end must come first, or else the last step is transparent.
  const Mask turns = to_float(first) < to_float(second);
  steps = choose(turns, hn::Not(steps), steps);
  steps = choose(to_float(first) == to_float(second), splat_bits(0), steps);
  // Steps 0 to 3 are stored as 0, 2, 3 and 1.
  const Bits high = hn::ShiftRight<1>(steps) & splat_bits(0x55555555);
  const Bits low = steps & splat_bits(0x55555555);
  return {choose(turns, second | hn::ShiftLeft<16>(first), first | hn::ShiftLeft<16>(second)),
          hn::ShiftLeft<1>(high ^ low) | high};
}

}  // namespace

void encode_bc1(std::span<const Texels> blocks, BlockPlaces out) {
  encode_in_words(blocks, {0, 3}, out, [](const Samples* channels) HWY_ATTR {
    const Cloud<3, WholeBlock> cloud = cloud_of<3>(channels, kWhole);
    Fit best = fit_mean(cloud.spread);
    keep_better(best, fit_line(cloud, kBc1, 3));
    return lay_out(best);
  });
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void texkiln::encode_bc1(Simd simd, std::span<const Texels> blocks, BlockPlaces out) {
  TEXKILN_DISPATCH(simd, encode_bc1)(blocks, out);
}
#endif
