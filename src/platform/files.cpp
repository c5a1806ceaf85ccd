#include "platform/files.h"

#include <glob.h>
#include <sys/stat.h>

#include <algorithm>

namespace texkiln {
namespace {

std::int64_t nanoseconds(timespec time) {
  // Unsigned, since a file's time can be set to anything.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U +
                                   static_cast<std::uint64_t>(time.tv_nsec));
}

}  // namespace

FileHandle open_for_reading(const std::filesystem::path& path) {
  return FileHandle(std::fopen(path.c_str(), "rb"));
}

void seek_to(std::FILE* file, std::uint64_t offset) noexcept {
  fseeko(file, static_cast<off_t>(offset), SEEK_SET);
}

std::uint64_t position_in(std::FILE* file) noexcept { return ftello(file); }

FileStamp stamp_of(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return {};
  return {nanoseconds(status.st_ctim), nanoseconds(status.st_mtim), status.st_size,
          static_cast<std::int64_t>(status.st_ino)};
}

bool finds_only_others_as_pattern(const std::string& path) {
  if (path.find_first_of("[*?") == std::string::npos) return false;
  glob_t found{};
  const bool only_others = glob(path.c_str(), GLOB_NOSORT, nullptr, &found) == 0 &&
                           std::count(found.gl_pathv, found.gl_pathv + found.gl_pathc, path) == 0;
  globfree(&found);
  return only_others;
}

}  // namespace texkiln
