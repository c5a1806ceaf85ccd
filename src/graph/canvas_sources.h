// Where each key of a preset's canvas comes from. The first of these that has it wins:
//
//   its flag;  the `canvas` statement;  `like`;  called presets;  the largest image that has `as`
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/called_canvas.h"
#include "graph/graph.h"

namespace texkiln {

class CanvasSources {
 public:
  /// Reads whatever `like` names. The arguments must outlive this.
  CanvasSources(const Module& root, const Registry& registry, const Overrides& overrides,
                ImageFiles& images);

  /// `largest` may be null. Adds to `notes`.
  [[nodiscard]] Canvas resolve(const ImageFile* largest, const CanvasSettings& inherited,
                               std::vector<std::string>& notes) const;

 private:
  /// Applies the statement and then the flags.
  void apply_own_keys(Canvas& canvas) const;
  [[nodiscard]] Canvas layered(const ImageFile* largest, const CanvasSettings& inherited,
                               std::optional<bool> vertex_grid) const;

  const Module& root_;
  const Overrides& overrides_;
  std::optional<Canvas> like_preset_;
  const ImageFile* like_image_ = nullptr;
};

}  // namespace texkiln
