// Moves the pixels of a scatter's instances into the lanes of one block, and lays the results back.
#pragma once

#include <span>

#include "base/plane.h"
#include "kernels/simd.h"

namespace texkiln {

/// A rectangle of one instance. Rows may be read and written up to the next whole vector, but only
/// `width` pixels of the destination change.
struct Piece {
  int width = 0;
  int height = 0;
  View cover;  ///< 1 where the instance is drawn, and 0 elsewhere.
};

struct PieceOffsets {
  View x;  ///< From the instance's centre.
  View y;
  View pixel;
  float radius = 0;
};

/// 1 within a pixel past the radius, and 0 further out or where an offset is NaN.
void find_cover(Simd simd, const PieceOffsets& offsets, MutableView cover, int width, int height);

enum class Merge { max, min, add };
void merge_piece(Simd simd, Merge merge, const Piece& piece, View from, MutableView into);

/// Channels are premultiplied by `opacity`, and so is `height`.
struct Stack {
  std::span<const MutableView> channels;
  MutableView opacity;
  MutableView height;
};
struct StackLayer {
  std::span<const View> channels;
  View opacity;
  View height;  ///< Empty if the layer always goes on top.
};

/// Lays a piece over the stack where it is at least as high, and under it elsewhere.
void stack_piece(Simd simd, const Piece& piece, const StackLayer& layer, const Stack& stack);

}  // namespace texkiln
