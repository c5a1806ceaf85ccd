#include "platform/memory.h"

#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>

#include "base/number.h"
#include "platform/posix/control_group.h"

namespace texkiln {
namespace {

/// The rest of the first line of `path` that starts with `key`.
std::optional<std::string> find_line(const std::filesystem::path& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return line.substr(key.size());
  }
  return std::nullopt;
}

/// A figure such as "MemAvailable:  1234 kB", in bytes.
std::optional<double> read_bytes(const std::filesystem::path& path, std::string_view key) {
  const std::optional<std::string> line = find_line(path, key);
  if (!line) return std::nullopt;
  const std::optional<double> value = parse_real(split(trim(*line), " ").front());
  return value && line->ends_with("kB") ? *value * 1024 : value;
}

}  // namespace

double resident_memory() { return read_bytes("/proc/self/status", "VmRSS:").value_or(0); }

double available_memory() {
  const auto used = [](std::string_view key) {
    return read_bytes("/proc/self/status", key).value_or(0);
  };
  const double installed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  double bytes = std::min(read_bytes("/proc/meminfo", "MemAvailable:").value_or(installed),
                          control_group_bytes() - resident_memory());
  for (const auto& [resource, key] : {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      bytes = std::min(bytes, static_cast<double>(limit.rlim_cur) - used(key));
    }
  }
  return std::max(bytes, 0.0);
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace texkiln
