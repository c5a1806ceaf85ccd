// The BC4 encoder: two ends of 8 bits, with either 8 steps from one to the other, or 6 steps and
// the samples 0 and 255.
//
// A graphics card keeps a step's fraction, while most programs that decode to 8 bits drop it. The
// error that is minimised is the sum of both, so that the blocks are good for either.
#include "kernels/block_compression.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bc4.cpp"
#include <hwy/foreach_target.h>

#include "kernels/block_fit-inl.h"
#include "kernels/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

/// Ends, with `last` + 1 steps from the lower to the higher.
struct Ramp {
  Floats low;
  Floats high;
  Floats last;  ///< 7 or 5.
};

/// Gives each sample its step, and returns the error. A ramp of 6 steps leaves out 0 and 255.
HWY_NOINLINE Floats place_on(const Ramp& ramp, const Samples& samples, Samples& steps) {
  const Floats span = ramp.high - ramp.low;
  const Floats to_steps = ramp.last / hn::Max(span, splat(1));
  const Floats step = span / ramp.last;
  const Floats reach = choose(ramp.last == splat(5), splat(127), splat(128));
  Floats error = splat(0);
  for (int i = 0; i < kTexels; ++i) {
    const Floats above = samples[i] - ramp.low;
    // Dropped fractions lower a step by 3/7 on average, and they count for half.
    steps[i] = nearest(held((above + splat(3.0F / 14)) * to_steps, splat(0), ramp.last));
    const Floats exact = steps[i] * step - above;
    const Floats cut = nearest(exact - splat(0.45F));
    const Mask counts = hn::Abs(samples[i] - splat(127.5F)) < reach;
    error = error + hn::IfThenElseZero(counts, exact * exact + cut * cut);
  }
  return error;
}

class RampSearch {
 public:
  HWY_INLINE explicit RampSearch(const Samples& samples)
      : samples_(samples), least_(samples[0]), most_(samples[0]), sum_(splat(0)) {
    for (const Floats& sample : samples) {
      least_ = hn::Min(least_, sample);
      most_ = hn::Max(most_, sample);
      sum_ = sum_ + sample;
    }
    best_ = {least_, most_, splat(7)};
    error_ = place_on(best_, samples_, steps_);
  }

  HWY_INLINE Ramp run() {
    refit();
    refit();
    // Outliers pull the ends too far apart, and a refit alone does not get away from them.
    const Floats inset = (most_ - least_) * splat(1.0F / 14);
    for (const auto& [from_low, from_high] : {std::array{1.0F, 0.0F}, {0.0F, 1.0F}}) {
      try_eight(least_ + inset * splat(from_low), most_ - inset * splat(from_high));
      refit();
    }
    // Steps of exactly 1 lose nothing.
    const Floats start = hn::Min(least_, splat(248));
    try_eight(start, start + splat(7));
    try_six();
    return best_;
  }

 private:
  HWY_INLINE void try_ramp(const Ramp& ramp) {
    const Floats error = place_on(ramp, samples_, steps_);
    const Mask better = error < error_;
    best_ = {choose(better, ramp.low, best_.low), choose(better, ramp.high, best_.high),
             choose(better, ramp.last, best_.last)};
    error_ = hn::Min(error_, error);
  }

  /// An end at 0 or 255 stays there, so that what is clear or opaque remains so.
  HWY_NOINLINE void try_eight(Floats low, Floats high) {
    low = hn::IfThenElseZero(least_ > splat(0), nearest(held(low, splat(0), splat(255))));
    high = choose(most_ < splat(255), nearest(held(high, low, splat(255))), splat(255));
    try_ramp({low, high, splat(7)});
  }

  /// Least squares, for the steps of the ramp that was tried last.
  HWY_NOINLINE void refit() {
    Floats sum = splat(0);
    Floats squares = splat(0);
    Floats products = splat(0);
    for (int i = 0; i < kTexels; ++i) {
      sum = sum + steps_[i];
      squares = squares + steps_[i] * steps_[i];
      products = products + steps_[i] * samples_[i];
    }
    const Floats slope = (splat(kTexels) * products - sum * sum_) /
                         hn::Max(splat(kTexels) * squares - sum * sum, splat(1));
    const Floats low = (sum_ - slope * sum) * splat(1.0F / kTexels) + splat(3.0F / 14);
    try_eight(low, low + splat(7) * slope);
  }

  HWY_INLINE void try_six() {
    Floats low = splat(255);
    Floats high = splat(0);
    for (const Floats& sample : samples_) {
      low = hn::Min(low, choose(sample > splat(0), sample, low));
      high = hn::Max(high, choose(sample < splat(255), sample, high));
    }
    try_ramp({hn::Min(low, high), high, splat(5)});
  }

  const Samples& samples_;
  Floats least_;
  Floats most_;
  Floats sum_;
  Samples steps_;
  Ramp best_;
  Floats error_;
};

/// The two words of each block. With 8 steps the higher end comes first, and with 6 the lower. The
/// ends have the codes 0 and 1, the steps between them count from 2, and 0 and 255 are 6 and 7.
std::array<Bits, 2> lay_out(const Ramp& ramp, const Samples& samples) {
  Samples steps;
  place_on(ramp, samples, steps);
  const Mask six = hn::Or(ramp.last == splat(5), ramp.low == ramp.high);
  std::array<Bits, 2> codes = {splat_bits(0), splat_bits(0)};
  for (int i = kTexels - 1; i >= 0; --i) {
    const Floats step = choose(six, steps[i], ramp.last - steps[i]);
    Floats code = choose(step == ramp.last, splat(1), step + hn::Min(step, splat(1)));
    code = choose(hn::And(six, samples[i] == splat(0)), splat(6), code);
    code = choose(hn::And(six, samples[i] == splat(255)), splat(7), code);
    codes[i / 8] = hn::ShiftLeft<3>(codes[i / 8]) | to_integer(code);
  }
  const Floats ends =
      choose(six, ramp.low + splat(256) * ramp.high, ramp.high + splat(256) * ramp.low);
  return {to_integer(ends) | hn::ShiftLeft<16>(codes[0]),
          hn::ShiftRight<16>(codes[0]) | hn::ShiftLeft<8>(codes[1])};
}

}  // namespace

void encode_bc4(std::span<const Texels> blocks, int channel, BlockPlaces out) {
  encode_in_words(blocks, {channel, 1}, out, [](const Samples* samples) HWY_ATTR {
    return lay_out(RampSearch(*samples).run(), *samples);
  });
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void texkiln::encode_bc4(Simd simd, std::span<const Texels> blocks, int channel, BlockPlaces out) {
  TEXKILN_DISPATCH(simd, encode_bc4)(blocks, channel, out);
}
#endif
