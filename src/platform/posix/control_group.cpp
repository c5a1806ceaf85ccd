#include "platform/posix/control_group.h"

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

#include "base/number.h"

namespace texkiln {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

/// The folders of the process's groups for one controller, and of those above them.
std::vector<std::filesystem::path> group_folders(const std::filesystem::path& root,
                                                 std::string_view controller) {
  std::vector<std::filesystem::path> folders;
  std::ifstream file(root / "proc/self/cgroup");
  // A line is "NUMBER:CONTROLLERS:PATH". Version 2 has one tree, and names no controller.
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string_view> fields = split(line, ":");
    if (fields.size() < 3) continue;
    if (!fields[1].empty() && std::ranges::count(split(fields[1], ","), controller) == 0) continue;
    std::filesystem::path folder = root / "sys/fs/cgroup" / fields[1];
    const std::filesystem::path group = line.substr(fields[2].data() - line.data());
    for (const std::filesystem::path& part : group)
      folders.push_back(folder /= part.relative_path());
  }
  return folders;
}

/// A word of a file as a number. Where there is no limit, the word is "max" or -1.
double limit_in(const std::filesystem::path& path, int word_index = 0) {
  std::ifstream file(path);
  std::string word;
  for (int i = 0; i <= word_index; ++i) file >> word;
  const double value = file ? parse_real(word).value_or(-1) : -1;
  return value >= 0 ? value : kNoLimit;
}

}  // namespace

double control_group_bytes(const std::filesystem::path& root) {
  double bytes = kNoLimit;
  for (const std::filesystem::path& folder : group_folders(root, "memory")) {
    bytes = std::min(
        {bytes, limit_in(folder / "memory.max"), limit_in(folder / "memory.limit_in_bytes")});
  }
  return bytes;
}

double control_group_cpus(const std::filesystem::path& root) {
  double cpus = kNoLimit;
  const auto add = [&](const std::filesystem::path& quota, const std::filesystem::path& period,
                       int word) {
    const double time = limit_in(quota);
    if (time != kNoLimit) cpus = std::min(cpus, time / limit_in(period, word));
  };
  for (const std::filesystem::path& folder : group_folders(root, "cpu")) {
    add(folder / "cpu.max", folder / "cpu.max", 1);
    add(folder / "cpu.cfs_quota_us", folder / "cpu.cfs_period_us", 0);
  }
  return cpus;
}

}  // namespace texkiln
