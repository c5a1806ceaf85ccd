// The row filters of PNG (ISO/IEC 15948, section 9).
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/simd.h"

namespace texkiln {

/// The values are those that the file stores.
enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

/// Bytes past the end of a row that filter_row may read, and past its result that it may write.
inline constexpr std::size_t kFilterSlack = 64;

struct PngRow {
  const std::uint8_t* samples = nullptr;
  const std::uint8_t* above = nullptr;  ///< Not used by `none` and `sub`.
  std::size_t bytes = 0;
  std::size_t pixel_bytes = 0;
  bool wide = false;  ///< The samples are little-endian 16-bit; the result is big-endian.
};

/// Writes the filter's byte and then row.bytes of residuals.
void filter_row(Simd simd, PngFilter filter, const PngRow& row, std::uint8_t* to);

}  // namespace texkiln
