#include "preview/watch.h"

#include <chrono>
#include <thread>

namespace texkiln::preview {
namespace {

using namespace std::chrono_literals;

constexpr auto kPollEvery = 100ms;
/// File times come from a clock that lags by up to a tick of the kernel.
constexpr std::chrono::nanoseconds kFileClockLag = 10ms;

}  // namespace

std::int64_t Watch::now() {
  const std::chrono::nanoseconds time = std::chrono::system_clock::now().time_since_epoch();
  return (time - kFileClockLag).count();
}

void Watch::set_files(const std::vector<std::filesystem::path>& files) {
  std::map<std::filesystem::path, FileStamp> stamps;
  for (const std::filesystem::path& file : files) {
    if (const auto known = stamps_.find(file); known != stamps_.end()) {
      stamps.insert(*known);
      continue;
    }
    const FileStamp stamp = stamp_of(file);
    stamps[file] = stamp[0] < round_began_ ? stamp : FileStamp{};
  }
  stamps_ = std::move(stamps);
}

bool Watch::refresh() {
  bool changed = false;
  for (auto& [file, known] : stamps_) {
    const FileStamp stamp = stamp_of(file);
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
