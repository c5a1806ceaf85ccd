// The edges where UV islands end, and the nearest point of them to the pixels that lie outside.
#pragma once

#include "surface/uv_layout.h"

namespace texkiln {

class IslandRims {
 public:
  /// A pixel, and the point that it takes its value from.
  struct Padded {
    std::size_t pixel = 0;  ///< In the block, row by row.
    std::int32_t piece = 0;
    int corner = 0;    ///< The edge runs from this one to the next.
    double along = 0;  ///< From 0 to 1.
  };

  /// `padding` is in pixels.
  IslandRims(const ShadedMesh& mesh, const UvLayout& layout, int padding);

  /// For each pixel that has no owner and is within the padding.
  [[nodiscard]] std::vector<Padded> pad(const UvLayout::Samples& samples,
                                        const std::vector<std::int32_t>& owners) const;

 private:
  struct Edge {
    UvLayout::Point from{};
    UvLayout::Point to{};
    std::int32_t piece = 0;
    int corner = 0;
  };
  class Search;

  std::int64_t reach_;
  std::vector<Edge> edges_;
  BoxIndex index_;
};

}  // namespace texkiln
