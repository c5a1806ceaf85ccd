#include "platform/temporary_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace texkiln {
namespace {

std::atomic_flag list_busy;
TemporaryFile* first_named = nullptr;
bool ending = false;

/// Guards the variables above. Signals are blocked meanwhile, so a handler that waits for the lock
/// never waits for its own thread.
class ListLock {
 public:
  ListLock() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &saved_);
    while (list_busy.test_and_set(std::memory_order_acquire)) {
    }
  }
  ~ListLock() {
    list_busy.clear(std::memory_order_release);
    pthread_sigmask(SIG_SETMASK, &saved_, nullptr);
  }
  ListLock(const ListLock&) = delete;
  ListLock& operator=(const ListLock&) = delete;

 private:
  sigset_t saved_{};
};

std::string link_to(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

}  // namespace

TemporaryFile::~TemporaryFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!named_) return;
  ::unlink(name_.c_str());
  leave_list();
}

template <class Create>
int TemporaryFile::take_name(Create create) {
  static std::atomic<unsigned> serial;
  while (true) {
    // Not made from the target's name, which may be as long as names can be.
    name_ = folder_ / fmt::format(".texkiln-{}-{}.tmp{}", getpid(), serial++, extension_);
    const ListLock lock;
    if (ending) return EINTR;
    if (create(name_.c_str()) >= 0) {
      named_ = true;
      next_ = std::exchange(first_named, this);
      if (next_ != nullptr) next_->previous_ = this;
      return 0;
    }
    if (errno != EEXIST) return errno;
  }
}

void TemporaryFile::leave_list() {
  const ListLock lock;
  (previous_ != nullptr ? previous_->next_ : first_named) = next_;
  if (next_ != nullptr) next_->previous_ = previous_;
  named_ = false;
}

int TemporaryFile::open(const std::filesystem::path& folder, unsigned permissions,
                        std::string_view extension) {
  folder_ = folder;
  extension_ = extension;
#ifdef O_TMPFILE
  descriptor_ = ::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, permissions);
  if (descriptor_ >= 0) {
    if (::access(link_to(descriptor_).c_str(), F_OK) == 0) return 0;
    ::close(std::exchange(descriptor_, -1));
  }
#endif
  return take_name([&](const char* name) {
    return descriptor_ = ::open(name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, permissions);
  });
}

int TemporaryFile::close() {
  if (!named_) {
    const std::string link = link_to(descriptor_);
    const int error = take_name([&](const char* name) {
      return ::linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
    });
    if (error != 0) return error;
  }
  return ::close(std::exchange(descriptor_, -1)) == 0 ? 0 : errno;
}

int TemporaryFile::reopen() {
  descriptor_ = ::open(name_.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
  return descriptor_ >= 0 ? 0 : errno;
}

int TemporaryFile::rename(const std::filesystem::path& target) {
  if (std::rename(name_.c_str(), target.c_str()) != 0) return errno;
  leave_list();
  return 0;
}

std::filesystem::path temporary_folder() {
  const char* variable = std::getenv("TMPDIR");
  return variable != nullptr && *variable != '\0' ? variable : "/tmp";
}

void remove_temporary_files() noexcept {
  const ListLock lock;
  ending = true;
  for (const TemporaryFile* file = first_named; file != nullptr; file = file->next_) {
    ::unlink(file->name_.c_str());
  }
}

}  // namespace texkiln
