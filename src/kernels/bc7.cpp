// The BC7 encoder. Every block gets one line through its colours (mode 6). Those that it leaves
// with a visible error are gathered into full vectors again, and try the modes with two lines:
//
//   1, 3, 7   a line for each of two subsets of the pixels
//   4, 5      a line for three channels, and another for the one that agrees with them least
//
// Opaque greys, opaque colours and the rest go through this apart, with 1, 3 and 4 channels.
#include <algorithm>
#include <vector>

#include "kernels/bc7_layout.h"
#include "kernels/block_compression.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bc7.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bc7_halves-inl.h"
#include "kernels/block_fit-inl.h"
#include "kernels/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

constexpr LineFormat kMode1 = {{7, 7, 7}, LowBits::per_line, 3};
constexpr LineFormat kMode3 = {{8, 8, 8}, LowBits::per_end, 2};
constexpr LineFormat kMode6 = {{8, 8, 8, 8}, LowBits::per_end, 4};
constexpr LineFormat kMode6Opaque = {{8, 8, 8}, LowBits::ones, 4};
constexpr LineFormat kMode7 = {{6, 6, 6, 6}, LowBits::per_end, 2};

/// A mode that keeps one channel apart.
struct ApartMode {
  int mode;
  int variant;  ///< Before the rotation is added.
  LineFormat color;
  LineFormat apart;
};
constexpr std::array<ApartMode, 3> kApartModes = {{
    {5, 0, {{7, 7, 7}, LowBits::free, 2}, {{8}, LowBits::free, 2}},
    {4, 0, {{5, 5, 5}, LowBits::free, 2}, {{6}, LowBits::free, 3}},
    {4, 4, {{5, 5, 5}, LowBits::free, 3}, {{6}, LowBits::free, 2}},
}};

/// Alpha, which often holds a height or a roughness, is the channel that is kept apart unless
/// another leaves less than this share of the scatter that it would.
constexpr float kAlphaPreference = 0.08F;

/// A block that is still being worked on.
struct Pending {
  std::uint32_t block;
  float error = kNoFit;  ///< Of what has been stored for it.
};

/// The best way found so far to store each lane's block.
struct Choice {
  Floats error;
  Bits mode;
  Bits variant;
  std::array<Fit, 2> lines;
};

HWY_INLINE Choice choice_of(int mode, Bits variant, const Fit& first, const Fit& second) {
  return {first.error + second.error, splat_bits(mode), variant, {first, second}};
}

HWY_NOINLINE void keep_better(Choice& best, Choice other) {
  const Mask better = other.error < best.error;
  best.mode = choose(better, other.mode, best.mode);
  best.variant = choose(better, other.variant, best.variant);
  for (int i = 0; i < 2; ++i) {
    best.lines[i].error = best.error;
    other.lines[i].error = other.error;
    keep_better(best.lines[i], other.lines[i]);
  }
  best.error = hn::Min(best.error, other.error);
}

/// Where nothing of a block shows, nothing may start to.
HWY_INLINE void keep_clear(const Channels& channels, Choice& choice) {
  Floats most = channels[3][0];
  for (const Floats& alpha : channels[3]) most = hn::Max(most, alpha);
  Bits ends = splat_bits(0);
  for (const Fit& line : choice.lines) ends = ends | line.ends[0] | line.ends[1];
  const Mask shows = to_float(hn::ShiftRight<24>(ends)) > splat(0);
  choice.error = choose(hn::And(most == splat(0), shows), splat(kNoFit), choice.error);
}

/// Odd ends often fall just inside a smooth block's range. Those just outside it can be exact.
Fit fit_enclosing(const Cloud<3, WholeBlock>& cloud) {
  Solution<3> outside;
  outside.first = outside.second = outside.both = splat(0);
  for (int c = 0; c < 3; ++c) {
    const Floats margin = held(cloud.ends[1][c] - cloud.ends[0][c], splat(-0.7F), splat(0.7F));
    outside.ends[0][c] = cloud.ends[0][c] - margin;
    outside.ends[1][c] = cloud.ends[1][c] + margin;
  }
  Samples indices;
  return settle<3>(cloud, outside, kMode6Opaque, indices);
}

template <int N>
Choice one_line(const Channels& channels) {
  const Cloud<N, WholeBlock> cloud = cloud_of<N>(channels.data(), kWhole);
  Fit fit = fit_line(cloud, N == 3 ? kMode6Opaque : kMode6, 2);
  if constexpr (N == 3) {
    keep_better(fit, fit_enclosing(cloud));
    for (Bits& end : fit.ends) end = end | splat_bits(0xFF000000);
  }
  Choice choice = {fit.error, splat_bits(6), splat_bits(0), {fit, fit}};
  if (N == 4) keep_clear(channels, choice);
  return choice;
}

/// Mode 6 again, for opaque greys. They lie on a line exactly, so all their error is that of
/// rounding, and one channel is cheap enough to try all the odd ends within `reach` of their
/// extremes.
template <int reach>
Choice one_grey_line(const Channels& channels) {
  const Cloud<1, WholeBlock> cloud = cloud_of<1>(channels.data(), kWhole);
  Solution<1> tried;
  tried.first = tried.second = tried.both = splat(0);
  Fit best = {splat(kNoFit), {splat_bits(0), splat_bits(0)}, {splat_bits(0), splat_bits(0)}};
  Samples indices;
  for (int below = -reach; below <= reach; below += 2) {
    for (int above = -reach; above <= reach; above += 2) {
      tried.ends[0][0] = cloud.ends[0][0] - splat(static_cast<float>(below) + 0.5F);
      tried.ends[1][0] = cloud.ends[1][0] + splat(static_cast<float>(above) + 0.5F);
      keep_better(best, settle<1>(cloud, tried, kMode6Opaque, indices));
    }
  }
  for (Bits& end : best.ends) end = end * splat_bits(0x010101) | splat_bits(0xFF000000);
  return {splat(3) * best.error, splat_bits(6), splat_bits(0), {best, best}};
}

template <int N>
Choice two_subsets(const Channels& channels) {
  RowSums sums;
  sum_rows<N>(cloud_of<N>(channels.data(), kWhole), sums);
  const Bits chosen = choose_partition(sums, N == 3 ? 0.006F : 0.03F);
  std::array<Subset, 2> subsets;
  for (int i = 0; i < kTexels; ++i) {
    subsets[1].masks[i] = hn::VecFromMask(kBits, hn::TestBit(chosen, splat_bits(0x100U << i)));
    subsets[0].masks[i] = hn::Not(subsets[1].masks[i]);
  }
  const Cloud<N, Subset> first = cloud_of<N>(channels.data(), subsets[0]);
  const Cloud<N, Subset> second = cloud_of<N>(channels.data(), subsets[1]);
  const auto in_mode = [&](int mode, const LineFormat& format) HWY_ATTR {
    return choice_of(mode, chosen & splat_bits(0xFF), fit_line(first, format, 1),
                     fit_line(second, format, 1));
  };
  Choice best = N == 3 ? in_mode(1, kMode1) : in_mode(7, kMode7);
  if (N == 3) keep_better(best, in_mode(3, kMode3));
  if (N == 4) keep_clear(channels, best);
  return best;
}

/// The rotation, as BC7 numbers it, that leaves the other three channels nearest to a line. It is 0
/// for alpha, and 1 to 3 for red to blue. Alpha that does not vary is not traded for a colour
/// unless it is opaque, since the ends of a colour have too few bits to keep every other value
/// exact.
template <int N>
Floats choose_rotation(const Channels& channels) {
  const Matrix<N> scatter = spread_of<N>(channels.data(), kWhole).scatter;
  Floats least = splat(kNoFit);
  Floats best = splat(0);
  for (int apart = N - 1; apart >= 0; --apart) {
    Matrix<N - 1> rest;
    for (int c = 0; c < N - 1; ++c) {
      for (int k = 0; k < N - 1; ++k) {
        rest[c][k] = scatter[c < apart ? c : c + 1][k < apart ? k : k + 1];
      }
    }
    const Color<N - 1> axis = principal_axis<N - 1>(rest);
    Floats across = splat(0);
    for (int c = 0; c < N - 1; ++c)
      across = across + rest[c][c] - axis[c] * dot<N - 1>(rest[c], axis);
    if (apart == 3) across = across * splat(kAlphaPreference);
    best = choose(across < least, splat(static_cast<float>((apart + 1) % 4)), best);
    least = hn::Min(least, across);
  }
  return N == 3 ? best : hn::IfThenElseZero(scatter[N - 1][N - 1] > splat(0), best);
}

template <int N>
Choice channel_apart(const Channels& channels) {
  const Floats rotation = choose_rotation<N>(channels);
  Channels turned = channels;
  for (int c = 0; c < 3; ++c) {
    const Mask swaps = rotation == splat(static_cast<float>(c + 1));
    for (int i = 0; i < kTexels; ++i) {
      turned[c][i] = choose(swaps, channels[3][i], channels[c][i]);
      turned[3][i] = choose(swaps, channels[c][i], turned[3][i]);
    }
  }
  const Cloud<3, WholeBlock> color = cloud_of<3>(turned.data(), kWhole);
  const Cloud<1, WholeBlock> apart = cloud_of<1>(&turned[3], kWhole);
  const auto in_mode = [&](const ApartMode& mode) HWY_ATTR {
    return choice_of(mode.mode, to_integer(rotation) + splat_bits(mode.variant),
                     fit_line(color, mode.color, 1), fit_line(apart, mode.apart, 1));
  };
  Choice best = in_mode(kApartModes[0]);
  for (std::size_t i = 1; i < kApartModes.size(); ++i) keep_better(best, in_mode(kApartModes[i]));
  return best;
}

/// Stores each lane's choice if it is better than what its block has.
HWY_NOINLINE void store_better(const Choice& choice, std::span<Pending> pending, BlockPlaces out) {
  std::array<float, kLanes> errors;
  store(choice.error, errors.data());
  const auto modes = lanes_of(choice.mode);
  const auto variants = lanes_of(choice.variant);
  std::array<std::array<std::array<std::uint32_t, kLanes>, 4>, 2> words;
  for (int i = 0; i < 2; ++i) {
    const Fit& line = choice.lines[i];
    words[i] = {lanes_of(line.ends[0]), lanes_of(line.ends[1]), lanes_of(line.indices[0]),
                lanes_of(line.indices[1])};
  }
  for (std::size_t lane = 0; lane < pending.size(); ++lane) {
    if (errors[lane] >= pending[lane].error) continue;
    pending[lane].error = errors[lane];
    Bc7Block block{static_cast<int>(modes[lane]), static_cast<int>(variants[lane])};
    for (int i = 0; i < 2; ++i) {
      block.lines[i] = {{words[i][0][lane], words[i][1][lane]},
                        words[i][2][lane] | std::uint64_t{words[i][3][lane]} << 32};
    }
    store_bc7(block, out[pending[lane].block]);
  }
}

/// Tries one family of modes on the blocks whose error is more than `enough`, and drops the others.
void improve(Choice (*family)(const Channels&), float enough, std::span<const Texels> blocks,
             std::vector<Pending>& pending, BlockPlaces out) {
  std::erase_if(pending, [enough](const Pending& one) { return one.error <= enough; });
  for (std::size_t first = 0; first < pending.size(); first += kLanes) {
    const auto some =
        std::span(pending).subspan(first, std::min<std::size_t>(kLanes, pending.size() - first));
    const auto block_of = [&](std::size_t lane) -> const Texels& {
      return blocks[some[std::min(lane, some.size() - 1)].block];
    };
    Channels channels;
    load_blocks(block_of, {0, 4}, channels.data());
    store_better(family(channels), some, out);
  }
}

}  // namespace

void encode_bc7(std::span<const Texels> blocks, BlockPlaces out) {
  std::vector<Pending> grey;
  std::vector<Pending> opaque;
  std::vector<Pending> with_alpha;
  for (std::uint32_t i = 0; i < blocks.size(); ++i) {
    std::uint32_t in_all = ~0U;
    std::uint32_t in_any = 0;
    std::uint32_t tint = 0;
    for (const std::uint32_t texel : blocks[i]) {
      in_all &= texel;
      in_any |= texel;
      tint |= (texel ^ texel >> 8) & 0xFFFF;
    }
    if (in_all == in_any) {
      store_bc7(solid_bc7(in_all), out[i]);
    } else {
      (in_all >> 24 != 0xFF ? with_alpha : tint != 0 ? opaque : grey).push_back({i});
    }
  }
  // The numbers are squared errors, summed over a block, below which more work gains too little.
  improve(one_grey_line<0>, 0, blocks, grey, out);
  improve(one_grey_line<4>, 3, blocks, grey, out);
  improve(two_subsets<3>, 6, blocks, grey, out);

  improve(one_line<3>, 0, blocks, opaque, out);
  improve(two_subsets<3>, 12, blocks, opaque, out);
  improve(channel_apart<3>, 160, blocks, opaque, out);

  improve(one_line<4>, 0, blocks, with_alpha, out);
  improve(channel_apart<4>, 8, blocks, with_alpha, out);
  improve(two_subsets<4>, 192, blocks, with_alpha, out);
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void texkiln::encode_bc7(Simd simd, std::span<const Texels> blocks, BlockPlaces out) {
  TEXKILN_DISPATCH(simd, encode_bc7)(blocks, out);
}
#endif
