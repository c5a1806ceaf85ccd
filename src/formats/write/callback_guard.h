// Keeps exceptions from passing through the frames of a C library.
#pragma once

#include <exception>

namespace texkiln {

class CallbackGuard {
 public:
  /// Runs `action` unless an earlier one threw. Returns whether all have succeeded.
  template <class Action>
  bool run(Action action) noexcept {
    if (failure_) return false;
    try {
      action();
    } catch (...) {
      failure_ = std::current_exception();
    }
    return !failure_;
  }

  /// Call once the library has returned.
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace texkiln
