#include "base/parallel.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

namespace texkiln {

int default_thread_count() { return omp_get_max_threads(); }

void parallel_for(std::int64_t count, int threads,
                  const std::function<void(std::int64_t, int)>& body) {
  std::atomic<std::int64_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  std::int64_t failed_index = count;

  const auto work = [&](int thread) noexcept {
    const DefaultArithmetic arithmetic;
    for (std::int64_t index = next++; index < count; index = next++) {
      try {
        body(index, thread);
      } catch (...) {
        next = count;
        const std::lock_guard lock(mutex);
        if (index < failed_index) {
          failed_index = index;
          failure = std::current_exception();
        }
      }
    }
  };

  if (std::min<std::int64_t>(threads, count) <= 1) {
    work(0);
  } else {
#pragma omp parallel num_threads(static_cast <int>(std::min <std::int64_t>(threads, count)))
    work(omp_get_thread_num());
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace texkiln
