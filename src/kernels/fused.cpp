#include "kernels/fused.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fused.cpp"
#include <hwy/foreach_target.h>

#include "kernels/arithmetic-inl.h"
#include "kernels/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

/// One vector of each of a few rows.
template <int Rows>
struct Tile {
  std::ptrdiff_t x;
  std::ptrdiff_t y;
  Floats held[Rows];

  [[nodiscard]] HWY_INLINE MutableView in(const FusedPlace& place) const {
    const auto& [origin, stride] = place.view;
    return {origin + ((y * stride + x) & -std::ptrdiff_t{place.is_block}), stride};
  }

  template <Math M, int Held>
  HWY_INLINE void apply_with(const FusedStep& step) {
    const View a = in(step.operands[0]);
    const View b = in(step.operands[1]);
    const View c = in(step.operands[2]);
    TEXKILN_UNROLL
    for (int i = 0; i < Rows; ++i) {
      held[i] = apply<M>(Held == 0 ? held[i] : load(a.row(i)), Held == 1 ? held[i] : load(b.row(i)),
                         Held == 2 ? held[i] : load(c.row(i)));
    }
  }

  template <Math M>
  HWY_INLINE void apply_as(const FusedStep& step) {
    if (M < Math::add || step.held <= 0) return apply_with<M, 0>(step);
    if (M < Math::multiply_add || step.held == 1) return apply_with<M, 1>(step);
    apply_with<M, 2>(step);
  }

  HWY_INLINE void run(const FusedStep& step) {
    if (step.held < 0) apply_with<Math::copy, -1>(step);
    // clang-format off
    switch (step.math) {
      case Math::negate:       apply_as<Math::negate>(step); break;
      case Math::abs:          apply_as<Math::abs>(step); break;
      case Math::floor:        apply_as<Math::floor>(step); break;
      case Math::fract:        apply_as<Math::fract>(step); break;
      case Math::sqrt:         apply_as<Math::sqrt>(step); break;
      case Math::saturate:     apply_as<Math::saturate>(step); break;
      case Math::ease:         apply_as<Math::ease>(step); break;
      case Math::add:          apply_as<Math::add>(step); break;
      case Math::subtract:     apply_as<Math::subtract>(step); break;
      case Math::multiply:     apply_as<Math::multiply>(step); break;
      case Math::divide:       apply_as<Math::divide>(step); break;
      case Math::min:          apply_as<Math::min>(step); break;
      case Math::max:          apply_as<Math::max>(step); break;
      case Math::less:         apply_as<Math::less>(step); break;
      case Math::less_equal:   apply_as<Math::less_equal>(step); break;
      case Math::equal:        apply_as<Math::equal>(step); break;
      case Math::multiply_add: apply_as<Math::multiply_add>(step); break;
      case Math::mix:          apply_as<Math::mix>(step); break;
      default:                 apply_as<Math::select>(step); break;
    }
    // clang-format on
    if (!step.is_stored) return;
    const MutableView out = in(step.out);
    TEXKILN_UNROLL
    for (int i = 0; i < Rows; ++i) store(held[i], out.row(i));
  }
};

template <int Rows>
HWY_NOINLINE void run_rows(std::span<const FusedStep> steps, int width, int top) {
  Tile<Rows> tile{0, top, {}};
  for (; tile.x < width; tile.x += kLanes) {
    for (const FusedStep& step : steps) tile.run(step);
  }
}

}  // namespace

void run_fused(std::span<const FusedStep> steps, int width, int height) {
  int top = 0;
  for (; top + kFusedRows <= height; top += kFusedRows) run_rows<kFusedRows>(steps, width, top);
  for (; top < height; ++top) run_rows<1>(steps, width, top);
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void texkiln::run_fused(Simd simd, std::span<const FusedStep> steps, int width, int height) {
  TEXKILN_DISPATCH(simd, run_fused)(steps, width, height);
}
#endif
