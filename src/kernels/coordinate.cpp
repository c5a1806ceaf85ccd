#include "kernels/coordinate.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/coordinate.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<double> kDoubles;
constexpr hn::Rebind<float, hn::ScalableTag<double>> kNarrowFloats;
constexpr hn::Rebind<std::int32_t, hn::ScalableTag<double>> kNarrowInts;
constexpr int kDoubleLanes = static_cast<int>(hn::MaxLanes(kDoubles));
using Doubles = hn::Vec<hn::ScalableTag<double>>;

HWY_INLINE Doubles wide(double value) { return hn::Set(kDoubles, value); }
HWY_INLINE Doubles floor(Doubles x) { return hn::Floor(x) + wide(0); }

/// Rounds a number below 2 in size to a multiple of 2^-40.
HWY_INLINE Doubles tidy(Doubles x) { return (x + wide(0x1.8p12)) - wide(0x1.8p12); }

/// A value within 2^-41 of a whole number counts as that number: 10 · 0.3 has floor 3.
HWY_INLINE Doubles reduce(Doubles value, Reduction reduction) {
  if (reduction == Reduction::none) return value;
  if (reduction == Reduction::centered) return tidy(value - floor(value + wide(0.5 + 0x1p-41)));
  const Doubles whole = floor(value + wide(0x1p-41));
  if (reduction == Reduction::floor) return whole;
  const Doubles fraction = hn::Abs(tidy(value - whole));
  const Doubles largest = wide(1 - 0x1p-24);
  return hn::IfThenElse(fraction > largest, largest, fraction);
}

/// Rounds to float. The targets disagree on what overflows, so that is settled first.
HWY_INLINE void store_narrow(Doubles value, float* to) {
  const auto overflows = hn::Abs(value) > wide(0x1.fffffep127);
  const auto factor = hn::DemoteTo(kNarrowFloats, hn::IfThenElse(overflows, wide(2), wide(1)));
  value = hn::IfThenElse(overflows, hn::CopySignToAbs(wide(0x1p127), value), value);
  hn::StoreU(hn::DemoteTo(kNarrowFloats, value) * factor, kNarrowFloats, to);
}

/// The vector of pixels that starts at column x of row y, before any reduction.
HWY_INLINE Doubles position(const Coordinate& c, const Block& block, View rest, int x, int y) {
  const Doubles value = wide(c.map.slope[0]) * hn::LoadU(kDoubles, block.x + x) +
                        wide(c.map.slope[1] * block.y[y] + c.map.base(block));
  if (rest.origin == nullptr) return value;
  return value +
         wide(c.rest_scale) * hn::PromoteTo(kDoubles, hn::LoadU(kNarrowFloats, rest.row(y) + x));
}

}  // namespace

void evaluate_coordinate(const Coordinate& coordinate, const Block& block, View rest,
                         MutableView out) {
  // Copies, so that the compiler knows no store changes them.
  const Coordinate c = coordinate;
  const Block pixels = block;
  for (int y = 0; y < pixels.height; ++y) {
    for (int x = 0; x < pixels.width; x += kDoubleLanes) {
      store_narrow(reduce(position(c, pixels, rest, x, y), c.reduction) * wide(c.gain),
                   out.row(y) + x);
    }
  }
}

void evaluate_radius(std::span<const Coordinate> parts, Reduction reduction, const Block& block,
                     const View* rests, MutableView out) {
  for (int y = 0; y < block.height; ++y) {
    for (int x = 0; x < block.width; x += kDoubleLanes) {
      Doubles squares = wide(0);
      for (std::size_t i = 0; i < parts.size(); ++i) {
        const Doubles part = position(parts[i], block, rests[i], x, y);
        squares += part * part;
      }
      store_narrow(reduce(hn::Sqrt(squares), reduction), out.row(y) + x);
    }
  }
}

void split_term(const LatticeTerm term, std::uint32_t* cells, float* fractions) {
  const Doubles slope = wide(term.slope);
  const Doubles offset = wide(term.offset);
  const Doubles period = wide(term.period != 0 ? term.period : 0x1p32);
  const Doubles per_period = wide(1) / period;
  // Between these, a cell is its own remainder.
  const Doubles least = wide(term.period != 0 ? 0 : -0x1p31);
  const Doubles past = wide(term.period != 0 ? term.period : 0x1p31);
  for (int i = 0; i < term.count; i += kDoubleLanes) {
    const Doubles value = slope * hn::LoadU(kDoubles, term.positions + i) + offset + wide(0x1p-25);
    const Doubles whole = floor(value);
    const Doubles fraction = floor((value - whole) * wide(0x1p24)) * wide(0x1p-24);
    hn::StoreU(hn::DemoteTo(kNarrowFloats, fraction), kNarrowFloats, fractions + i);

    Doubles cell = whole;
    if (!hn::AllTrue(kDoubles, hn::And(whole >= least, whole < past))) {
      cell -= period * floor(whole * per_period);
      cell += hn::IfThenElseZero(cell < wide(0), period);
      cell -= hn::IfThenElseZero(cell >= period, period);
      cell -= hn::IfThenElseZero(cell >= wide(0x1p31), wide(0x1p32));
      cell = hn::IfThenElseZero(hn::Abs(cell + wide(0.5)) < wide(0x1p31), cell);
    }
    hn::StoreU(hn::DemoteTo(kNarrowInts, cell), kNarrowInts,
               reinterpret_cast<std::int32_t*>(cells + i));
  }
}

void shift_cells(const std::uint32_t* cells, const float* seeds, int count,
                 std::uint32_t* shifted) {
  // An odd factor spreads the bits of a float over all 2^32 cells.
  for (int x = 0; x < count; x += kLanes)
    hn::StoreU(load(cells + x) + bits_of(load(seeds + x)) * splat_bits(0x9E3779B1), kBits,
               shifted + x);
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace texkiln {

void evaluate_coordinate(Simd simd, const Coordinate& coordinate, const Block& block, View rest,
                         MutableView out) {
  TEXKILN_DISPATCH(simd, evaluate_coordinate)(coordinate, block, rest, out);
}

void evaluate_radius(Simd simd, std::span<const Coordinate> parts, Reduction reduction,
                     const Block& block, const View* rests, MutableView out) {
  TEXKILN_DISPATCH(simd, evaluate_radius)(parts, reduction, block, rests, out);
}

void split_term(Simd simd, const LatticeTerm& term, std::uint32_t* cells, float* fractions) {
  TEXKILN_DISPATCH(simd, split_term)(term, cells, fractions);
}

void shift_cells(Simd simd, const std::uint32_t* cells, const float* seeds, int count,
                 std::uint32_t* shifted) {
  TEXKILN_DISPATCH(simd, shift_cells)(cells, seeds, count, shifted);
}

}  // namespace texkiln
#endif
