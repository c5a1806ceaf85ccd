#include "platform/memory.h"

#include <array>

#include "base/make_error.h"

namespace texkiln {

void require_memory(double bytes, std::string_view purpose) {
  constexpr double kAlwaysFits = 4 << 20;  // Not worth reading the system's files for.
  if (bytes <= kAlwaysFits) return;
  const double available = available_memory();
  if (bytes > available) {
    throw resource_error("{} needs {} of memory, but only {} is available", purpose,
                         format_bytes(bytes), format_bytes(available));
  }
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, kUnits[unit]);
}

}  // namespace texkiln
