// Finds which of many boxes in a picture may reach into a rectangle of it.
#pragma once

#include <functional>

#include "surface/weld.h"

namespace texkiln {

/// With both of its ends, in the units of a UvLayout.
struct PictureBox {
  std::array<std::int64_t, 2> low{};
  std::array<std::int64_t, 2> high{};
};

class BoxIndex {
 public:
  BoxIndex() = default;
  /// `size` is that of the picture. What lies past it counts as being at its edge.
  BoxIndex(std::size_t count, const std::function<PictureBox(std::size_t)>& box_of,
           std::array<std::int64_t, 2> size);

  /// In rising order, with some that are only near.
  [[nodiscard]] std::vector<std::uint32_t> near(const PictureBox& box) const;

 private:
  [[nodiscard]] PictureBox bins_of(const PictureBox& box) const;

  std::array<std::int64_t, 2> size_{};
  std::int64_t side_ = 1;  ///< Bins across, and down.
  Lists bins_;
};

}  // namespace texkiln
