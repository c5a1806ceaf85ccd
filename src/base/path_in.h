// Joins paths that are shown to the user, so that reports read the same on every system.
#pragma once

#include <filesystem>

namespace texkiln {

/// As `folder / name`, but with a slash between them on Windows too.
inline std::filesystem::path path_in(std::filesystem::path folder,
                                     const std::filesystem::path& name) {
  if (folder.has_filename()) folder += '/';
  return folder / name;
}

}  // namespace texkiln
