// One channel of floats, owned or borrowed.
#pragma once

#include <cstddef>
#include <vector>

namespace texkiln {

/// Rows of floats that are `stride` apart. A stride of 0 repeats one row.
template <class Float>
struct BasicView {
  Float* origin = nullptr;
  std::ptrdiff_t stride = 0;

  [[nodiscard]] Float* row(std::ptrdiff_t y) const { return origin + y * stride; }
  [[nodiscard]] BasicView moved(std::ptrdiff_t x, std::ptrdiff_t y) const {
    return {row(y) + x, stride};
  }
  operator BasicView<const Float>() const { return {origin, stride}; }
};
using View = BasicView<const float>;
using MutableView = BasicView<float>;

/// Kernels work in whole vectors, so every row that they touch has room to be read and written up
/// to the next multiple of this many floats. What lies in that room means nothing.
inline constexpr int kRowPadding = 16;

constexpr int padded_width(int width) {
  return (width + kRowPadding - 1) / kRowPadding * kRowPadding;
}

/// A whole picture of one channel, with no gaps between its rows.
struct Plane {
  int width = 0;
  int height = 0;
  std::vector<float> values;

  Plane() = default;
  Plane(int columns, int rows, float fill = 0)
      : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows, fill) {}

  [[nodiscard]] float* row(std::ptrdiff_t y) { return values.data() + y * width; }
  [[nodiscard]] const float* row(std::ptrdiff_t y) const { return values.data() + y * width; }
  [[nodiscard]] float& at(int x, int y) { return row(y)[x]; }
  [[nodiscard]] float at(int x, int y) const { return row(y)[x]; }
};

}  // namespace texkiln
