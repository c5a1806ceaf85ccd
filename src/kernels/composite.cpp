#include "kernels/composite.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/composite.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

HWY_INLINE Mask is_drawn(const Piece& piece, int x, int y) {
  return hn::And(hn::FirstN(kFloats, piece.width - x), load(piece.cover.row(y) + x) > splat(0));
}

}  // namespace

void find_cover(const PieceOffsets& offsets, MutableView cover, int width, int height) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; x += kLanes) {
      const Floats dx = load(offsets.x.row(y) + x);
      const Floats dy = load(offsets.y.row(y) + x);
      const Floats reach = load(offsets.pixel.row(y) + x) + splat(offsets.radius);
      store(hn::IfThenElseZero(dx * dx + dy * dy <= reach * reach, splat(1)), cover.row(y) + x);
    }
  }
}

void merge_piece(Merge merge, const Piece& piece, View from, MutableView into) {
  for (int y = 0; y < piece.height; ++y) {
    for (int x = 0; x < piece.width; x += kLanes) {
      const Floats old = load(into.row(y) + x);
      const Floats value = load(from.row(y) + x);
      const Floats merged = merge == Merge::max   ? maximum(old, value)
                            : merge == Merge::min ? minimum(old, value)
                                                  : old + value;
      store(choose(is_drawn(piece, x, y), merged, old), into.row(y) + x);
    }
  }
}

void stack_piece(const Piece& piece, const StackLayer& layer, const Stack& stack) {
  for (int y = 0; y < piece.height; ++y) {
    for (int x = 0; x < piece.width; x += kLanes) {
      const Floats opacity = load(layer.opacity.row(y) + x);
      // Where nothing shows, the layer's values may be anything, even NaN.
      const Mask shows = hn::AndNot(opacity == splat(0), is_drawn(piece, x, y));
      if (!any(shows)) continue;
      const Floats covered = load(stack.opacity.row(y) + x);
      Floats share = opacity;
      Floats kept = splat(1) - opacity;
      const auto lay = [&](Floats value, MutableView into) HWY_ATTR {
        const Floats old = load(into.row(y) + x);
        store(choose(shows, value * share + old * kept, old), into.row(y) + x);
      };
      if (layer.height.origin != nullptr) {
        const Floats height = load(layer.height.row(y) + x);
        const Mask under = height * covered < load(stack.height.row(y) + x);
        share = choose(under, opacity * (splat(1) - covered), share) + height * splat(0);
        kept = choose(under, splat(1), kept);
        lay(height, stack.height);
      }
      lay(splat(1), stack.opacity);
      for (std::size_t c = 0; c < layer.channels.size(); ++c)
        lay(load(layer.channels[c].row(y) + x), stack.channels[c]);
    }
  }
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace texkiln {

void find_cover(Simd simd, const PieceOffsets& offsets, MutableView cover, int width, int height) {
  TEXKILN_DISPATCH(simd, find_cover)(offsets, cover, width, height);
}

void merge_piece(Simd simd, Merge merge, const Piece& piece, View from, MutableView into) {
  TEXKILN_DISPATCH(simd, merge_piece)(merge, piece, from, into);
}

void stack_piece(Simd simd, const Piece& piece, const StackLayer& layer, const Stack& stack) {
  TEXKILN_DISPATCH(simd, stack_piece)(piece, layer, stack);
}

}  // namespace texkiln
#endif
