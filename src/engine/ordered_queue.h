// Lets threads finish numbered pieces of work in any order, and hands them on in order.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <limits>
#include <mutex>
#include <vector>

namespace texkiln {

/// A few slots are used in turn, which bounds how far ahead of the slowest any thread can get.
template <class Slot>
class OrderedQueue {
 public:
  explicit OrderedQueue(std::size_t size) : slots_(size), ready_(size) {}

  /// Waits until the slot for `index` is free. Null if earlier work has failed.
  Slot* acquire(std::int64_t index) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return index < next_ + std::ssize(slots_) || failed_at_ < index; });
    return failed_at_ < index ? nullptr : &slots_[index % slots_.size()];
  }

  /// Calls `consume` on every slot that is now due, unless another thread is already doing so.
  template <class Consume>
  void submit(std::int64_t index, Consume consume) {
    std::unique_lock lock(mutex_);
    ready_[index % slots_.size()] = true;
    if (consuming_) return;
    consuming_ = true;
    for (std::size_t due = next_ % slots_.size(); ready_[due]; due = next_ % slots_.size()) {
      lock.unlock();
      consume(slots_[due]);
      lock.lock();
      ready_[due] = false;
      ++next_;
      changed_.notify_all();
    }
    consuming_ = false;
  }

  /// Releases those that wait behind `index`.
  void fail(std::int64_t index) {
    const std::lock_guard lock(mutex_);
    failed_at_ = std::min(failed_at_, index);
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Slot> slots_;
  std::vector<bool> ready_;
  std::int64_t next_ = 0;
  std::int64_t failed_at_ = std::numeric_limits<std::int64_t>::max();
  bool consuming_ = false;
};

}  // namespace texkiln
