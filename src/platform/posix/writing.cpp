#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "platform/native_files.h"
#include "platform/temporary_file.h"

namespace texkiln::native {
namespace {

namespace fs = std::filesystem;

std::error_code failure(int number) { return {number, std::generic_category()}; }

/// For a call that returns a negative number and sets errno when it fails.
std::error_code outcome_of(int result) { return failure(result < 0 ? errno : 0); }

/// The link in /proc that leads to an open file.
std::array<char, 32> link_to(File file) {
  std::array<char, 32> link{};
  fmt::format_to_n(link.data(), link.size() - 1, "/proc/self/fd/{}", file);
  return link;
}

}  // namespace

std::error_code write_all(File file, std::int64_t offset, std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = offset == kAppend ? ::write(file, bytes.data(), bytes.size())
                                              : ::pwrite(file, bytes.data(), bytes.size(), offset);
    if (written > 0) {
      bytes = bytes.subspan(written);
      if (offset != kAppend) offset += written;
    } else if (written == 0) {
      return failure(ENOSPC);
    } else if (errno == EAGAIN) {  // The parent process left the pipe non-blocking.
      pollfd ready = {file, POLLOUT, 0};
      ::poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      return failure(errno);
    }
  }
  return {};
}

std::error_code read_all(File file, std::int64_t offset, std::span<std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t got = ::pread(file, bytes.data(), bytes.size(), offset);
    if (got <= 0) return failure(got == 0 ? EIO : errno);
    bytes = bytes.subspan(got);
    offset += got;
  }
  return {};
}

std::error_code close(File file) { return outcome_of(::close(file)); }

// Descriptors are handed out lowest first, so the newest tells how many are in use.
bool is_short_of_files(File newest) { return newest >= ::sysconf(_SC_OPEN_MAX) / 2; }

std::error_code open_stream(const fs::path& target, File& file) {
  return outcome_of(file = ::open(target.c_str(), O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC));
}

std::error_code open_standard_output(File& file) {
  return outcome_of(file = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3));
}

std::error_code find_room_for(const fs::path& target, fs::path& folder) {
  struct stat old = {};
  const bool exists = ::stat(target.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) return failure(errno);
  if (S_ISDIR(old.st_mode) || !target.lexically_normal().has_filename()) return failure(EISDIR);
  // Renaming would replace a read-only file, which is not what its owner meant.
  if (exists && ::access(target.c_str(), W_OK) != 0) return failure(errno);

  folder = target;
  std::size_t longest_name = 0;
  struct stat found = {};
  do {
    longest_name = std::max(longest_name, folder.filename().native().size());
    folder = folder.parent_path();
  } while (::lstat(folder.c_str(), &found) != 0 && folder.has_relative_path());
  const long name_limit = ::pathconf(folder.c_str(), _PC_NAME_MAX);
  return failure(name_limit > 0 && std::cmp_greater(longest_name, name_limit) ? ENAMETOOLONG : 0);
}

void copy_access(const fs::path& target, File replacement) {
  struct stat old = {};
  if (::stat(target.c_str(), &old) != 0) return;
  // Only root may give a file away, and some file systems have neither owners nor modes.
  if (::fchown(replacement, old.st_uid, old.st_gid) != 0) {
    [[maybe_unused]] const int ignored = ::fchown(replacement, geteuid(), old.st_gid);
  }
  ::fchmod(replacement, old.st_mode & 0777);
}

std::error_code make_folders_above(const fs::path& target) {
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  return error;
}

File open_unnamed([[maybe_unused]] const fs::path& folder, [[maybe_unused]] unsigned permissions) {
#ifdef O_TMPFILE
  const File file = ::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, permissions);
  if (file >= 0) {
    // Only through /proc can it be given a name later.
    if (::access(link_to(file).data(), F_OK) == 0) return file;
    ::close(file);
  }
#endif
  return kNoFile;
}

fs::path temporary_name(const fs::path& folder, const std::string& end) {
  return folder / fmt::format(".texkiln-{}-{}", getpid(), end);
}

std::error_code create_named(const fs::path& name, unsigned permissions, File& file) {
  if (file != kNoFile) {
    return outcome_of(
        ::linkat(AT_FDCWD, link_to(file).data(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW));
  }
  return outcome_of(file =
                        ::open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, permissions));
}

std::error_code close_named(File file) { return close(file); }

std::error_code reopen_named(const fs::path& name, File& file) {
  return outcome_of(file = ::open(name.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC));
}

std::error_code rename_named(const fs::path& name, const fs::path& target) {
  return outcome_of(std::rename(name.c_str(), target.c_str()));
}

void remove_named(const fs::path& name) noexcept { ::unlink(name.c_str()); }

}  // namespace texkiln::native

std::filesystem::path texkiln::temporary_folder() {
  const char* variable = std::getenv("TMPDIR");
  return variable != nullptr && *variable != '\0' ? variable : "/tmp";
}
