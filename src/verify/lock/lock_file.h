// The text of a lock file. Version 1 is frozen; docs/golden-tests.md defines it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/span.h"

namespace texkiln {

inline constexpr int kLockVersion = 1;

/// Neither a key nor a value has a blank in it.
using LockSettings = std::map<std::string, std::string>;

/// Among the storage of a mesh: the hash of its normals, which at its border depend on heights
/// outside it. Locks that release 1.0 wrote lack it.
inline constexpr const char* kMeshNormalsKey = "normals";

struct LockEntry {
  bool is_output = false;
  std::string name;
  std::string value;     ///< 32 hexadecimal digits, or a constant number in decimal.
  LockSettings storage;  ///< What turns an output's floats into stored samples.
  Span span;             ///< Where it is defined. Files do not keep this.
};

struct Lock {
  LockSettings canvas;
  std::vector<LockEntry> entries;  ///< Each after those that it depends on.
};

std::string lock_text(const Lock& lock);

/// Refuses a file that is damaged or too new, by its name and line.
Lock read_lock(const std::filesystem::path& path);

/// Replaces a lock file, even a damaged one, but not one of a newer version, nor any other file.
void write_lock(const std::filesystem::path& path, const Lock& lock);

}  // namespace texkiln
