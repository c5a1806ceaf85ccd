#include "tools/preview/watch.h"

#include <sys/stat.h>

#include <chrono>
#include <thread>

namespace texkiln::preview {
namespace {

using namespace std::chrono_literals;

constexpr auto kPollEvery = 100ms;
/// File times come from a clock that lags by up to a tick of the kernel.
constexpr std::chrono::nanoseconds kFileClockLag = 10ms;

std::int64_t nanoseconds(timespec time) {
  // Unsigned, since a file's time can be set to anything.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U +
                                   static_cast<std::uint64_t>(time.tv_nsec));
}

}  // namespace

std::int64_t Watch::now() {
  const std::chrono::nanoseconds time = std::chrono::system_clock::now().time_since_epoch();
  return (time - kFileClockLag).count();
}

Watch::Stamp Watch::stamp_of(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return {};
  return {nanoseconds(status.st_ctim), nanoseconds(status.st_mtim), status.st_size,
          static_cast<std::int64_t>(status.st_ino)};
}

void Watch::set_files(const std::vector<std::filesystem::path>& files) {
  std::map<std::filesystem::path, Stamp> stamps;
  for (const std::filesystem::path& file : files) {
    if (const auto known = stamps_.find(file); known != stamps_.end()) {
      stamps.insert(*known);
      continue;
    }
    const Stamp stamp = stamp_of(file);
    stamps[file] = stamp[0] < round_began_ ? stamp : Stamp{};
  }
  stamps_ = std::move(stamps);
}

bool Watch::refresh() {
  bool changed = false;
  for (auto& [file, known] : stamps_) {
    const Stamp stamp = stamp_of(file);
    changed = changed || stamp != known;
    known = stamp;
  }
  return changed;
}

void Watch::wait() {
  while (!refresh()) std::this_thread::sleep_for(kPollEvery);
  do {
    std::this_thread::sleep_for(kPollEvery);
    round_began_ = now();
  } while (refresh());
}

}  // namespace texkiln::preview
