// The limits that Linux's control groups, of either version, put on this process. Containers and
// job schedulers set them. Each is the tightest of its own group and those above, or infinity.
#pragma once

#include <filesystem>

namespace texkiln {

/// Both read proc/ and sys/ under `root`.
double control_group_bytes(const std::filesystem::path& root = "/");
double control_group_cpus(const std::filesystem::path& root = "/");

}  // namespace texkiln
