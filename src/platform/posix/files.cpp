#include "platform/files.h"

#include <sys/stat.h>

#include <cerrno>

namespace texkiln {
namespace {

std::int64_t nanoseconds(timespec time) {
  // Unsigned, since a file's time can be set to anything.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U +
                                   static_cast<std::uint64_t>(time.tv_nsec));
}

}  // namespace

FileStatus file_status(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    if (errno == ENOENT || errno == ENOTDIR) return {};
    return {FileKind::unknown, 0, {errno, std::generic_category()}};
  }
  if (S_ISREG(status.st_mode)) {
    return {FileKind::regular, static_cast<std::uint64_t>(status.st_size)};
  }
  return {S_ISDIR(status.st_mode) ? FileKind::folder : FileKind::other};
}

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code ignored;
  return std::filesystem::equivalent(a, b, ignored);
}

std::vector<std::filesystem::path> names_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  return names;
}

std::error_code remove_file(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::remove(path, error);
  return error;
}

FileHandle open_for_reading(const std::filesystem::path& path, std::error_code& error) {
  FileHandle file(std::fopen(path.c_str(), "rb"));
  error.assign(file ? 0 : errno, std::generic_category());
  return file;
}

bool seek_to(std::FILE* file, std::uint64_t offset) noexcept {
  return fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0;
}

std::uint64_t position_in(std::FILE* file) noexcept { return ftello(file); }

FileStamp stamp_of(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return {};
#ifdef __APPLE__
  const timespec changed = status.st_ctimespec, modified = status.st_mtimespec;
#else
  const timespec changed = status.st_ctim, modified = status.st_mtim;
#endif
  return {nanoseconds(changed), nanoseconds(modified), status.st_size,
          static_cast<std::int64_t>(status.st_ino)};
}

}  // namespace texkiln
