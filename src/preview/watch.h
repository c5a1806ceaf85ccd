// Waits for files to be saved. It polls by name, so it works on any file system, and with editors
// that save by renaming a new file over the old.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

#include "platform/files.h"

namespace texkiln::preview {

class Watch {
 public:
  /// Watches these and no others, whether or not they exist. A file that is new to the watch counts
  /// as saved if it changed after `wait` last returned, which may be before it was read.
  void set_files(const std::vector<std::filesystem::path>& files);

  /// Returns once a file has changed, and all have then kept still for a moment.
  void wait();

 private:
  static std::int64_t now();
  /// Takes new stamps, and says whether any differs.
  bool refresh();

  std::map<std::filesystem::path, FileStamp> stamps_;
  std::int64_t round_began_ = now();
};

}  // namespace texkiln::preview
