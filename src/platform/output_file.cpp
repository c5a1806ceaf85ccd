#include "platform/output_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "base/make_error.h"

namespace texkiln {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = 1 << 16;
constexpr off_t kAppend = -1;

/// Returns 0 or an errno value.
int write_all(int descriptor, off_t offset, std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = offset == kAppend
                                ? ::write(descriptor, bytes.data(), bytes.size())
                                : ::pwrite(descriptor, bytes.data(), bytes.size(), offset);
    if (written > 0) {
      bytes = bytes.subspan(written);
      if (offset != kAppend) offset += written;
    } else if (written == 0) {
      return ENOSPC;
    } else if (errno == EAGAIN) {  // The parent process left the pipe non-blocking.
      pollfd ready = {descriptor, POLLOUT, 0};
      ::poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

/// The file that `path` leads to, which need not exist. It stops at the links of /proc, such as the
/// one behind /dev/stdout, which stand for open files and not for names.
fs::path follow_links(const fs::path& path, std::error_code& error) {
  fs::path at = fs::absolute(path, error);
  for (int links = 0; !error; ++links) {
    at = fs::weakly_canonical(at.parent_path(), error) / at.filename();
    std::error_code missing;
    if (error || at.native().starts_with("/proc/") || !fs::is_symlink(at, missing)) break;
    if (links == 40) {
      error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
    } else {
      at = at.parent_path() / fs::read_symlink(at, error);
    }
  }
  return at;
}

}  // namespace

fs::path destination_of(const fs::path& path) {
  std::error_code error;
  const fs::path target = follow_links(path, error);
  return (error ? path : target).lexically_normal();
}

OutputFile::OutputFile(fs::path path, Delivery delivery) : path_(std::move(path)) {
  std::error_code error;
  if (path_ != "-") target_ = follow_links(path_, error);
  check(error.value());
  if (path_ == "-" || target_.native().starts_with("/proc/") || fs::is_other(target_, error)) {
    // The spool comes first, so that its failure leaves no descriptor open.
    const fs::path stream = std::exchange(target_, {});
    if (delivery == Delivery::on_commit) allow_seeking();
    stream_ = path_ == "-" ? ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)
                           : ::open(stream.c_str(), O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    if (stream_ < 0) check(errno);
  } else {
    open_replacement();
  }
}

OutputFile::~OutputFile() {
  if (stream_ >= 0) ::close(stream_);
}

void OutputFile::open_replacement() {
  struct stat old = {};
  const bool exists = ::stat(target_.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) check(errno);
  if (S_ISDIR(old.st_mode) || !target_.lexically_normal().has_filename()) check(EISDIR);
  // Renaming would replace a read-only file, which is not what its owner meant.
  if (exists && ::access(target_.c_str(), W_OK) != 0) check(errno);

  // Missing folders are made on commit. They will be on the file system of the nearest that exists.
  fs::path folder = target_;
  std::size_t longest_name = 0;
  struct stat found = {};
  do {
    longest_name = std::max(longest_name, folder.filename().native().size());
    folder = folder.parent_path();
  } while (::lstat(folder.c_str(), &found) != 0 && folder.has_relative_path());
  const long name_limit = ::pathconf(folder.c_str(), _PC_NAME_MAX);
  if (name_limit > 0 && std::cmp_greater(longest_name, name_limit)) check(ENAMETOOLONG);

  check(temporary_.open(folder, exists ? 0600 : 0666));
  if (exists) {
    // Only root may give a file away, and some file systems have neither owners nor modes.
    const int descriptor = temporary_.descriptor();
    if (::fchown(descriptor, old.st_uid, old.st_gid) != 0) {
      [[maybe_unused]] const int ignored = ::fchown(descriptor, geteuid(), old.st_gid);
    }
    ::fchmod(descriptor, old.st_mode & 0777);
  }

  // Descriptors are handed out lowest first, so this one tells how many are in use.
  parked_ = temporary_.descriptor() >= ::sysconf(_SC_OPEN_MAX) / 2;
  if (parked_) check(temporary_.close());
}

void OutputFile::check(int error) const {
  if (error == 0) return;
  throw resource_error("cannot write {}: {}",
                       path_ == "-" ? "standard output" : "`" + path_.string() + "`",
                       std::generic_category().message(error));
}

void OutputFile::allow_seeking() {
  if (parked_ || temporary_.descriptor() >= 0) return;
  const std::string folder = temporary_folder();
  if (const int error = temporary_.open(folder, 0600); error != 0) {
    throw resource_error("cannot hold the bytes for `{}` in `{}`: {}; set TMPDIR to another folder",
                         path_.string(), folder, std::generic_category().message(error));
  }
}

void OutputFile::put(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  if (parked_) check(temporary_.reopen());
  check(temporary_.descriptor() >= 0
            ? write_all(temporary_.descriptor(), static_cast<off_t>(offset), bytes)
            : write_all(stream_, kAppend, bytes));
  if (parked_) check(temporary_.close());
}

void OutputFile::flush() {
  put(size_ - pending_.size(), pending_);
  pending_.clear();
}

void OutputFile::write(std::span<const std::uint8_t> bytes) {
  if (pending_.size() + bytes.size() > kBufferBytes) flush();
  if (bytes.size() > kBufferBytes) {
    put(size_, bytes);
  } else {
    pending_.insert(pending_.end(), bytes.begin(), bytes.end());
  }
  size_ += bytes.size();
}

void OutputFile::write(std::string_view text) {
  write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

void OutputFile::write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  if (offset == size_) return write(bytes);
  if (!parked_ && temporary_.descriptor() < 0) check(ESPIPE);
  flush();
  put(offset, bytes);
  size_ = std::max<std::uint64_t>(size_, offset + bytes.size());
}

void OutputFile::close() {
  if (closed_) return;
  flush();
  pending_.shrink_to_fit();
  if (!target_.empty() && !parked_) check(temporary_.close());
  closed_ = true;
}

void OutputFile::deliver_spool() {
  std::vector<std::uint8_t> buffer(kBufferBytes);
  for (std::uint64_t offset = 0; offset < size_;) {
    const ssize_t got =
        ::pread(temporary_.descriptor(), buffer.data(), buffer.size(), static_cast<off_t>(offset));
    if (got <= 0) check(got == 0 ? EIO : errno);
    check(write_all(stream_, kAppend, std::span(buffer).first(got)));
    offset += got;
  }
}

void OutputFile::commit() {
  close();
  if (target_.empty()) {
    if (temporary_.descriptor() >= 0) deliver_spool();
    if (::close(std::exchange(stream_, -1)) != 0) check(errno);
    return;
  }
  std::error_code error;
  fs::create_directories(target_.parent_path(), error);
  check(error.value());
  check(temporary_.rename(target_));
}

void write_text_file(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace texkiln
