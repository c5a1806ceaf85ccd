// How a pass is cut up among threads. None of this changes a pixel.
#pragma once

#include <limits>

#include "ir/tape.h"

namespace texkiln {

struct Pass;

struct Schedule {
  Tape tape;
  int threads = 1;
  int block = 0;
  int strip_rows = 0;
  int last_strip_rows = 0;  ///< Strips get shorter near the end, so that threads finish together.
  double bytes = 0;         ///< For the threads' registers and buffers, and what the sinks hold.
  /// The most that chunks of on-demand stages may take. Past it they are dropped and computed
  /// again.
  double chunk_bytes = std::numeric_limits<double>::infinity();
  /// Points at which those stages are evaluated, warps apart. Far more than that is refused.
  double stage_points = 0;
  /// For the tape's `shared_together`: the points that are read, and the chunks in use at once.
  Rect shared_area;
  std::size_t shared_chunks = 0;

  /// Strips that may be encoded and not yet written.
  [[nodiscard]] int slots() const { return threads + threads / 2; }
};

/// `block` may be 0, to have one chosen. If `is_frugal`, no memory is spent to save time.
Schedule schedule_pass(const Pass& pass, int threads, int block, bool is_frugal = false);

}  // namespace texkiln
