// The instances of a scatter that lie in a rectangle of its cells.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/interpreter.h"

namespace texkiln {

struct Instance {
  /// In cells from the table's origin, to 2^-24 of a cell, so that differences are exact.
  std::array<double, 2> center{};
  float size = 0;  ///< NaN if any of its properties is not finite.
  float cosine = 1;
  float sine = 0;
  float seed = 0;
  std::uint64_t order = 0;
};

class InstanceTable {
 public:
  /// Both must outlive this.
  InstanceTable(const op::Instances& instances, const Tape& properties, StageResults& stage_results,
                Simd simd);

  static double bytes_needed(const Tape& properties);

  /// Those that exist in `cells`, which counts from the cell `origin`, in the order of drawing.
  /// That order is the same for any two instances in any rectangle. `outer` gives z and w.
  const std::vector<Instance>& find(const Rect& cells, std::array<std::int64_t, 2> origin,
                                    const Block& outer, Sheet sheet);

 private:
  static constexpr int kEdge = 64;  ///< Cells are evaluated in blocks of up to this.

  const op::Instances& instances_;
  Interpreter interpreter_;
  std::vector<Instance> found_;
};

/// To the nearest multiple of 2^-24, for a size below 2^27.
inline double round_to_cell_fraction(double cells) { return cells + 0x1.8p28 - 0x1.8p28; }

}  // namespace texkiln
