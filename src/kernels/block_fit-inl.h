// Fits a line to the colours of a 4×4 block, as BC1 and BC7 store them: two quantised ends, and for
// each pixel the index of a step between them. Each lane of a vector holds another block, so no
// lane affects another. Samples are floats from 0 to 255. Compiled once for each target.
//
// The line starts along the principal axis. Then indices and ends are improved in turn, the ends
// by least squares.
#if defined(TEXKILN_KERNELS_BLOCK_FIT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TEXKILN_KERNELS_BLOCK_FIT_INL_H
#undef TEXKILN_KERNELS_BLOCK_FIT_INL_H
#else
#define TEXKILN_KERNELS_BLOCK_FIT_INL_H
#endif

#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/block_compression.h"
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {

inline constexpr int kTexels = 16;
inline constexpr float kNoFit = 1e9F;  ///< More than any block's squared error.

template <int N>
using Color = std::array<Floats, N>;
/// One channel of a block.
using Samples = std::array<Floats, kTexels>;
/// A block's channels. A fit of N channels reads N in a row from a pointer into these.
using Channels = std::array<Samples, 4>;

HWY_INLINE Floats nearest(Floats value) { return (value + splat(kRounder)) - splat(kRounder); }
HWY_INLINE Floats held(Floats value, Floats least, Floats most) {
  return hn::Min(hn::Max(value, least), most);
}
HWY_INLINE Bits choose(Mask mask, Bits yes, Bits no) {
  return hn::IfThenElse(hn::RebindMask(kBits, mask), yes, no);
}
HWY_INLINE std::array<std::uint32_t, kLanes> lanes_of(Bits bits) {
  std::array<std::uint32_t, kLanes> lanes;
  hn::StoreU(bits, kBits, lanes.data());
  return lanes;
}

template <int N>
HWY_INLINE Floats dot(const Color<N>& a, const Color<N>& b) {
  Floats sum = a[0] * b[0];
  for (int c = 1; c < N; ++c) sum = sum + a[c] * b[c];
  return sum;
}

template <int N>
HWY_INLINE Color<N> relative_to(const Color<N>& origin, const Samples* channels, int texel) {
  Color<N> color;
  for (int c = 0; c < N; ++c) color[c] = channels[c][texel] - origin[c];
  return color;
}

struct ChannelRange {
  int first;
  int count;
};

/// `block_of(lane)` gives each lane's block.
template <class BlockOf>
HWY_INLINE void load_blocks(BlockOf block_of, ChannelRange range, Samples* channels) {
  std::array<std::array<std::uint32_t, kLanes>, kTexels> by_texel;
  for (int lane = 0; lane < kLanes; ++lane) {
    const Texels& block = block_of(lane);
    for (int i = 0; i < kTexels; ++i) by_texel[i][lane] = block[i];
  }
  for (int c = 0; c < range.count; ++c) {
    for (int i = 0; i < kTexels; ++i) {
      const Bits shifted = hn::ShiftRightSame(load(by_texel[i].data()), 8 * (range.first + c));
      channels[c][i] = to_float(shifted & splat_bits(0xFF));
    }
  }
}

/// For the formats of 8 bytes. `encode` turns the channels of a vector of blocks into two words.
template <class Encode>
HWY_INLINE void encode_in_words(std::span<const Texels> blocks, ChannelRange range, BlockPlaces out,
                                Encode encode) {
  for (std::size_t first = 0; first < blocks.size(); first += kLanes) {
    const auto block_of = [&](std::size_t lane) -> const Texels& {
      return blocks[std::min(first + lane, blocks.size() - 1)];
    };
    Channels channels;
    load_blocks(block_of, range, channels.data());
    const std::array<Bits, 2> words = encode(channels.data());
    const auto low = lanes_of(words[0]);
    const auto high = lanes_of(words[1]);
    for (std::size_t lane = 0; lane < kLanes && first + lane < blocks.size(); ++lane) {
      const std::array block = {low[lane], high[lane]};
      std::memcpy(out[first + lane], block.data(), sizeof block);
    }
  }
}

/// The pixels that a fit covers: all of a block, or some. Both give 0 for a pixel that is left out.
struct WholeBlock {
  HWY_INLINE Floats operator()(int /*texel*/, Floats value) const { return value; }
};
inline constexpr WholeBlock kWhole;
struct Subset {
  std::array<Bits, kTexels> masks;
  HWY_INLINE Floats operator()(int texel, Floats value) const {
    return from_bits(bits_of(value) & masks[texel]);
  }
};

template <int N>
using Matrix = std::array<Color<N>, N>;

template <int N>
struct Spread {
  Floats count;
  Color<N> mean;
  Matrix<N> scatter;  ///< The covariance, times `count`.
};

template <int N, class Members>
HWY_NOINLINE Spread<N> spread_of(const Samples* channels, const Members& only) {
  Spread<N> spread;
  Floats count = splat(0);
  Color<N> mean;
  Matrix<N> scatter;
  for (int c = 0; c < N; ++c) {
    mean[c] = splat(0);
    for (int k = 0; k <= c; ++k) scatter[c][k] = splat(0);
  }
  for (int i = 0; i < kTexels; ++i) {
    count = count + only(i, splat(1));
    for (int c = 0; c < N; ++c) mean[c] = mean[c] + only(i, channels[c][i]);
  }
  for (int c = 0; c < N; ++c) mean[c] = mean[c] / count;
  for (int i = 0; i < kTexels; ++i) {
    Color<N> color = relative_to<N>(mean, channels, i);
    for (int c = 0; c < N; ++c) color[c] = only(i, color[c]);
    for (int c = 0; c < N; ++c) {
      for (int k = 0; k <= c; ++k) scatter[c][k] = scatter[c][k] + color[c] * color[k];
    }
  }
  for (int c = 0; c < N; ++c) {
    for (int k = 0; k <= c; ++k) spread.scatter[c][k] = spread.scatter[k][c] = scatter[c][k];
  }
  spread.count = count;
  for (int c = 0; c < N; ++c) spread.mean[c] = mean[c];
  return spread;
}

/// Of unit length, or 0 where nothing varies. It is found by power iteration, from the channel that
/// varies most. Entries are below 2^19, so the square of a third power stays finite.
template <int N>
HWY_NOINLINE Color<N> principal_axis(const Matrix<N>& scatter) {
  Color<N> axis = scatter[0];
  Floats most = scatter[0][0];
  for (int c = 1; c < N; ++c) {
    for (int k = 0; k < N; ++k) axis[k] = choose(scatter[c][c] > most, scatter[c][k], axis[k]);
    most = hn::Max(most, scatter[c][c]);
  }
  for (int step = 0; step < 2; ++step) {
    const Color<N> before = axis;
    for (int c = 0; c < N; ++c) axis[c] = dot<N>(scatter[c], before);
  }
  const Floats scale = splat(1) / hn::Sqrt(dot<N>(axis, axis) + splat(1e-12F));
  for (int c = 0; c < N; ++c) axis[c] = axis[c] * scale;
  return axis;
}

template <int N>
using Ends = std::array<Color<N>, 2>;

/// Some pixels, with the shortest piece of their principal axis that spans them.
template <int N, class Members>
struct Cloud {
  const Samples* channels;
  const Members& only;
  Spread<N> spread;
  Ends<N> ends;
};

template <int N, class Members>
HWY_NOINLINE Cloud<N, Members> cloud_of(const Samples* channels, const Members& only) {
  Cloud<N, Members> cloud{channels, only, spread_of<N>(channels, only)};
  const Spread<N>& spread = cloud.spread;
  const Color<N> axis = principal_axis<N>(spread.scatter);
  Floats least = splat(0);
  Floats most = splat(0);
  for (int i = 0; i < kTexels; ++i) {
    const Floats along = only(i, dot<N>(relative_to<N>(spread.mean, channels, i), axis));
    least = hn::Min(least, along);
    most = hn::Max(most, along);
  }
  for (int c = 0; c < N; ++c) {
    cloud.ends[0][c] = spread.mean[c] + least * axis[c];
    cloud.ends[1][c] = spread.mean[c] + most * axis[c];
  }
  return cloud;
}

/// BC7 calls the lowest bit of an end its p-bit where all channels have the same one.
enum class LowBits {
  free,      ///< Each channel has its own.
  per_end,   ///< The channels of an end share one.
  per_line,  ///< Both ends share one.
  ones,      ///< As `per_end`, but held at 1, which is how mode 6 stays opaque.
};

struct LineFormat {
  std::array<int, 4> end_bits;  ///< For each channel, with the lowest bit.
  LowBits low_bits;
  int index_bits;

  [[nodiscard]] HWY_INLINE Floats last_index() const {
    return splat(static_cast<float>((1 << index_bits) - 1));
  }
};

/// What is stored for a line.
struct Fit {
  Floats error;                 ///< The sum of the squares, after decoding.
  std::array<Bits, 2> ends;     ///< A byte for each channel.
  std::array<Bits, 2> indices;  ///< Four bits for each pixel, and 0 for those left out.
};

HWY_INLINE void keep_better(Fit& best, const Fit& other) {
  const Mask better = other.error < best.error;
  best.error = hn::Min(best.error, other.error);
  for (int i = 0; i < 2; ++i) {
    best.ends[i] = choose(better, other.ends[i], best.ends[i]);
    best.indices[i] = choose(better, other.indices[i], best.indices[i]);
  }
}

/// Gives each pixel the index of the step that is nearest to it.
template <int N, class Members>
HWY_NOINLINE void find_indices(const Cloud<N, Members>& cloud, const Ends<N>& ends, Floats last,
                               Samples& indices) {
  Color<N> along;
  for (int c = 0; c < N; ++c) along[c] = ends[1][c] - ends[0][c];
  const Floats scale = last / (dot<N>(along, along) + splat(1e-6F));
  for (int c = 0; c < N; ++c) along[c] = along[c] * scale;
  const Color<N> start = ends[0];
  for (int i = 0; i < kTexels; ++i) {
    const Floats place = dot<N>(relative_to<N>(start, cloud.channels, i), along);
    indices[i] = cloud.only(i, nearest(held(place, splat(0), last)));
  }
}

/// The best ends for given indices. Moving a channel's ends from them by d0 and d1 adds
/// first·d0² + 2·both·d0·d1 + second·d1² to the error.
template <int N>
struct Solution {
  Ends<N> ends;
  Floats first;
  Floats both;
  Floats second;
};

template <int N, class Members>
HWY_NOINLINE Solution<N> solve_ends(const Cloud<N, Members>& cloud, const Samples& indices,
                                    Floats last) {
  Floats sum = splat(0);
  Floats squares = splat(0);
  Color<N> products;
  for (int c = 0; c < N; ++c) products[c] = splat(0);
  for (int i = 0; i < kTexels; ++i) {
    sum = sum + indices[i];
    squares = squares + indices[i] * indices[i];
    for (int c = 0; c < N; ++c) products[c] = products[c] + indices[i] * cloud.channels[c][i];
  }
  // A regression of each channel on the index. Indices that differ have a scatter of at least ½.
  const Spread<N>& spread = cloud.spread;
  const Floats mean = sum / spread.count;
  const Floats scatter = squares - mean * sum;
  const Floats scale =
      hn::IfThenElseZero(scatter > splat(0.25F), splat(1) / hn::Max(scatter, splat(0.25F)));
  Solution<N> solution;
  for (int c = 0; c < N; ++c) {
    const Floats slope = (products[c] - sum * spread.mean[c]) * scale;
    solution.ends[0][c] = spread.mean[c] - slope * mean;
    solution.ends[1][c] = solution.ends[0][c] + slope * last;
  }
  solution.second = squares / (last * last);
  solution.both = sum / last - solution.second;
  solution.first = spread.count - solution.second - splat(2) * solution.both;
  return solution;
}

/// The codes that one channel of an end can have, and the samples that they stand for.
class Quantizer {
 public:
  /// `step` is 2 where the lowest bit is given, and 1 where it is free.
  HWY_INLINE Quantizer(int bits, float step)
      : scale_(splat(static_cast<float>((1 << bits) - 1) * (1.0F / 255) * (step == 2 ? 0.5F : 1))),
        most_(splat(static_cast<float>(1 << bits) * (step == 2 ? 0.5F : 1) - 1)),
        step_(splat(step)),
        widening_(splat(static_cast<float>(((1 << bits) + 1) << (16 - 2 * bits)) * 0x1p-8F)) {}

  [[nodiscard]] HWY_INLINE Floats code_for(Floats sample, Floats low_bit) const {
    return nearest(held(sample * scale_ - splat(0.5F) * low_bit, splat(0), most_)) * step_ +
           low_bit;
  }
  /// The code's bits, repeated to fill a byte.
  [[nodiscard]] HWY_INLINE Floats sample_of(Floats code) const {
    return nearest(code * widening_ - splat(0.5F - 0x1p-9F));
  }

 private:
  Floats scale_;
  Floats most_;
  Floats step_;
  Floats widening_;
};

/// The p-bits of both ends that add least to the error. All channels have as many bits.
template <int N>
HWY_INLINE void choose_low_bits(const Solution<N>& solution, const LineFormat& format,
                                Floats& first_bit, Floats& second_bit) {
  const Quantizer quantizer(format.end_bits[0], 2);
  std::array<Ends<N>, 2> misses;  // For each value of the bit.
  for (int bit = 0; bit < 2; ++bit) {
    for (int end = 0; end < 2; ++end) {
      for (int c = 0; c < N; ++c) {
        const Floats wanted = solution.ends[end][c];
        misses[bit][end][c] =
            quantizer.sample_of(quantizer.code_for(wanted, splat(static_cast<float>(bit)))) -
            wanted;
      }
    }
  }
  Floats least = splat(1e30F);
  const auto consider = [&](int first, int second) HWY_ATTR {
    const Color<N>& d0 = misses[first][0];
    const Color<N>& d1 = misses[second][1];
    const Floats cost = solution.first * dot<N>(d0, d0) + solution.second * dot<N>(d1, d1) +
                        splat(2) * solution.both * dot<N>(d0, d1);
    first_bit = choose(cost < least, splat(static_cast<float>(first)), first_bit);
    second_bit = choose(cost < least, splat(static_cast<float>(second)), second_bit);
    least = hn::Min(least, cost);
  };
  consider(0, 0);
  consider(1, 1);
  if (format.low_bits == LowBits::per_line) return;
  consider(0, 1);
  consider(1, 0);
}

/// Rounds the first end, and lets the second make up for that. Gives their codes, and in `ends` the
/// samples that those stand for.
template <int N>
HWY_NOINLINE void quantize_ends(const Solution<N>& solution, const LineFormat& format,
                                std::array<Bits, 2>& codes, Ends<N>& ends) {
  Floats first_bit = splat(format.low_bits == LowBits::ones ? 1 : 0);
  Floats second_bit = first_bit;
  if (format.low_bits == LowBits::per_end || format.low_bits == LowBits::per_line) {
    choose_low_bits<N>(solution, format, first_bit, second_bit);
  }
  const Floats pull = solution.both / hn::Max(solution.second, splat(1e-3F));
  Bits firsts = splat_bits(0);
  Bits seconds = splat_bits(0);
  for (int c = N - 1; c >= 0; --c) {
    const Quantizer quantizer(format.end_bits[c], format.low_bits == LowBits::free ? 1 : 2);
    const Floats first = quantizer.code_for(solution.ends[0][c], first_bit);
    ends[0][c] = quantizer.sample_of(first);
    const Floats second = quantizer.code_for(
        solution.ends[1][c] - pull * (ends[0][c] - solution.ends[0][c]), second_bit);
    ends[1][c] = quantizer.sample_of(second);
    firsts = hn::ShiftLeft<8>(firsts) | to_integer(first);
    seconds = hn::ShiftLeft<8>(seconds) | to_integer(second);
  }
  codes[0] = firsts;
  codes[1] = seconds;
}

HWY_INLINE std::array<Bits, 2> pack_indices(const Samples& indices) {
  std::array<Bits, 2> packed = {splat_bits(0), splat_bits(0)};
  for (int i = 7; i >= 0; --i) {
    packed[0] = hn::ShiftLeft<4>(packed[0]) | to_integer(indices[i]);
    packed[1] = hn::ShiftLeft<4>(packed[1]) | to_integer(indices[i + 8]);
  }
  return packed;
}

/// Decodes as BC7 does: a step lies a whole number of 64ths along, and halves round up.
template <int N, class Members>
HWY_NOINLINE Floats decoded_error(const Cloud<N, Members>& cloud, const Ends<N>& ends,
                                  const Samples& indices, Floats last) {
  Color<N> along;
  Color<N> start;
  for (int c = 0; c < N; ++c) {
    // The excess breaks ties, and is too little to move anything else.
    along[c] = (ends[1][c] - ends[0][c]) * splat(1.0F / 64) + splat(0x1p-13F);
    start[c] = ends[0][c] + splat(kRounder);
  }
  const Floats to_64ths = splat(64) / last;
  Color<N> errors;
  for (int c = 0; c < N; ++c) errors[c] = splat(0);
  for (int i = 0; i < kTexels; ++i) {
    const Floats weight = nearest(indices[i] * to_64ths);
    for (int c = 0; c < N; ++c) {
      const Floats miss = (start[c] + weight * along[c]) - splat(kRounder) - cloud.channels[c][i];
      errors[c] = errors[c] + cloud.only(i, miss * miss);
    }
  }
  Floats error = splat(0);
  for (int c = 0; c < N; ++c) error = error + errors[c];
  return error;
}

/// Quantises a solution, and gives each pixel its index on the result.
template <int N, class Members>
HWY_INLINE Fit settle(const Cloud<N, Members>& cloud, const Solution<N>& solution,
                      const LineFormat& format, Samples& indices) {
  Fit fit;
  Ends<N> ends;
  quantize_ends<N>(solution, format, fit.ends, ends);
  find_indices<N>(cloud, ends, format.last_index(), indices);
  fit.error = decoded_error<N>(cloud, ends, indices, format.last_index());
  fit.indices = pack_indices(indices);
  return fit;
}

/// The best of `rounds` fits, each of which starts from the indices of the one before.
template <int N, class Members>
HWY_NOINLINE Fit fit_line(const Cloud<N, Members>& cloud, const LineFormat& format, int rounds) {
  Samples indices;
  find_indices<N>(cloud, cloud.ends, format.last_index(), indices);
  Fit best = settle<N>(cloud, solve_ends(cloud, indices, format.last_index()), format, indices);
  for (int round = 1; round < rounds; ++round) {
    keep_better(best,
                settle<N>(cloud, solve_ends(cloud, indices, format.last_index()), format, indices));
  }
  return best;
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
