#include "engine/cell_positions.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/instance_table.h"

namespace texkiln {
namespace {

constexpr double kNoPosition = std::numeric_limits<double>::quiet_NaN();

double exact_or_none(double cells) {
  return std::abs(cells) < 0x1p26 ? round_to_cell_fraction(cells) : kNoPosition;
}

/// Fills `terms`, counted from the cell of the first, and returns that cell.
std::int64_t split_terms(const double* positions, int count, double slope, double offset,
                         std::vector<double>& terms) {
  const double first = std::floor(slope * positions[0] + offset);
  const bool in_reach = std::abs(first) < 0x1p52;
  terms.resize(count);
  for (int i = 0; i < count; ++i)
    terms[i] = in_reach ? exact_or_none(slope * positions[i] + offset - first) : kNoPosition;
  return in_reach ? static_cast<std::int64_t>(first) : 0;
}

}  // namespace

void CellPositions::Bounds::include(const Bounds& other) {
  for (int a = 0; a < 2; ++a) {
    low[a] = std::min(low[a], other.low[a]);
    high[a] = std::max(high[a], other.high[a]);
  }
}

void CellPositions::place(const std::array<LatticeAxis, 2>& axes, const Block& block,
                          const std::array<View, 2>& displacements) {
  width_ = block.width;
  upright_ = true;
  for (int a = 0; a < 2; ++a) {
    const Affine& map = axes[a].map;
    Axis& axis = axes_[a];
    const bool columns_only = map.slope[1] == 0;
    axis.origin = split_terms(block.x, block.width, map.slope[0],
                              columns_only ? map.base(block) : 0, axis.columns) +
                  split_terms(block.y, block.height, map.slope[1],
                              columns_only ? 0 : map.base(block), axis.rows);
    // Positions that come from a table of cells may wrap round, and so do not always rise.
    upright_ = upright_ && map.slope[1 - a] == 0 && displacements[a].origin == nullptr &&
               std::ranges::is_sorted(a == 0 ? axis.columns : axis.rows) &&
               !std::isnan(axis.columns.back() + axis.rows.back());
    axis.displaced.resize(displacements[a].origin != nullptr
                              ? static_cast<std::size_t>(block.width) * block.height
                              : 0);
    for (int y = 0; !axis.displaced.empty() && y < block.height; ++y) {
      for (int x = 0; x < block.width; ++x) {
        const double moved =
            static_cast<double>(displacements[a].row(y)[x]) * axes[a].displacement_scale;
        axis.displaced[y * width_ + x] = axis.columns[x] + axis.rows[y] + exact_or_none(moved);
      }
    }
  }
}

double CellPositions::at(int axis, int x, int y) const {
  const Axis& along = axes_[axis];
  return along.displaced.empty() ? along.columns[x] + along.rows[y]
                                 : along.displaced[y * width_ + x];
}

Area CellPositions::area_within(const Bounds& bounds) const {
  const auto count_below = [](const std::vector<double>& terms, double limit) {
    // The terms are evenly spaced but for rounding, so a guess is at most a step or two off.
    const int count = static_cast<int>(terms.size());
    const double span = terms.back() - terms[0];
    int index = span > 0 ? static_cast<int>(std::clamp((limit - terms[0]) / span * (count - 1), 0.0,
                                                       1.0 * count))
                         : 0;
    while (index > 0 && terms[index - 1] >= limit) --index;
    while (index < count && terms[index] < limit) ++index;
    return index;
  };
  return {count_below(axes_[0].columns, bounds.low[0]), count_below(axes_[1].rows, bounds.low[1]),
          count_below(axes_[0].columns, bounds.high[0]),
          count_below(axes_[1].rows, bounds.high[1])};
}

CellPositions::Bounds CellPositions::bounds_of(const Area& area) const {
  if (upright_)
    return {{at(0, area.left, 0), at(1, 0, area.top)},
            {at(0, area.right - 1, 0), at(1, 0, area.bottom - 1)}};
  Bounds bounds;
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x) {
      const std::array position = {at(0, x, y), at(1, x, y)};
      if (!std::isnan(position[0] + position[1])) bounds.include({position, position});
    }
  }
  return bounds;
}

void CellPositions::write_offsets(int axis, const Area& area, double center, double scale,
                                  MutableView out) const {
  const Axis& along = axes_[axis];
  const int width = area.width();
  for (int y = area.top; y < area.bottom; ++y) {
    float* row = out.row(y - area.top);
    if (upright_ && axis == 1) {
      std::fill_n(row, padded_width(width), static_cast<float>((along.rows[y] - center) * scale));
    } else if (upright_ && y > area.top) {
      for (int x = 0; x < width; x += kRowPadding)
        std::copy_n(out.origin + x, kRowPadding, row + x);
    } else {
      const double* terms =
          (along.displaced.empty() ? along.columns.data() : &along.displaced[y * width_]) +
          area.left;
      const double rest = (along.displaced.empty() ? along.rows[y] : 0) - center;
      for (int x = 0; x < width; ++x) row[x] = static_cast<float>((terms[x] + rest) * scale);
    }
  }
}

}  // namespace texkiln
