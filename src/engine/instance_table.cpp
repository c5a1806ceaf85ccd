#include "engine/instance_table.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace texkiln {

InstanceTable::InstanceTable(const op::Instances& instances, const Tape& properties,
                             StageResults& stage_results, Simd simd)
    : instances_(instances), interpreter_(properties, {}, kEdge, kEdge, stage_results, simd) {}

double InstanceTable::bytes_needed(const Tape& properties) {
  return Interpreter::bytes_needed(properties, kEdge, kEdge);
}

const std::vector<Instance>& InstanceTable::find(const Rect& cells,
                                                 std::array<std::int64_t, 2> origin,
                                                 const Block& outer, Sheet sheet) {
  using Positions = std::array<double, kEdge + 2 * kRowPadding>;
  // Cells a period apart are the same cell, so their properties have the same bits.
  const auto positions = [&](int axis, std::int64_t first, int count) {
    Positions all{};
    const std::int64_t period = instances_.axes[axis].period;
    for (int i = 0; i < count; ++i) {
      std::int64_t cell = origin[axis] + first + i;
      if (period != 0) cell = (cell % period + period) % period;
      all[i] = (static_cast<double>(cell) + 0.5) * instances_.cell_pitch[axis];
    }
    return all;
  };

  found_.clear();
  for (int top = 0; top < cells.height; top += kEdge) {
    for (int left = 0; left < cells.width; left += kEdge) {
      const int width = std::min(kEdge, cells.width - left);
      const int height = std::min(kEdge, cells.height - top);
      const Positions xs = positions(0, cells.x + left, width);
      const Positions ys = positions(1, cells.y + top, height);
      const std::span<const View> results =
          interpreter_.run_on({width, height, xs.data(), ys.data(), outer.z, outer.w}, sheet);
      for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
          using enum op::Instances::Property;
          const auto property = [&](int which) { return results[which].row(y)[x]; };
          if (property(size) <= 0) continue;
          // Of equal hashes, the earlier cell in reading order is drawn first.
          const std::uint32_t hash = std::bit_cast<std::uint32_t>(property(order)) * 0x9E3779B1;
          const auto place = static_cast<std::uint64_t>(top + y) * cells.width + left + x;
          found_.push_back({{static_cast<double>(cells.x + left + x) + 0.5 +
                                 round_to_cell_fraction(property(shift_x)),
                             static_cast<double>(cells.y + top + y) + 0.5 +
                                 round_to_cell_fraction(property(shift_y))},
                            property(size) + 0 * property(cosine),
                            property(cosine),
                            property(sine),
                            property(seed),
                            std::uint64_t{hash} << 32 | place});
        }
      }
    }
  }
  // The greatest and the least are the same in any order.
  using Combine = op::Instances::Combine;
  if (instances_.combine == Combine::add || instances_.combine == Combine::over) {
    std::ranges::sort(found_, {}, &Instance::order);
  }
  return found_;
}

}  // namespace texkiln
