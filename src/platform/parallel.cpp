#include "platform/parallel.h"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

namespace texkiln {
namespace {

#ifdef __linux__
int current_cpu() { return sched_getcpu(); }

/// In a virtual machine Linux often starts or wakes a thread beside its parent, and leaves another
/// CPU idle for milliseconds. This moves the thread once, and then lets it run anywhere again.
void move_off(int cpu) {
  cpu_set_t allowed;
  if (cpu < 0 || current_cpu() != cpu || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  cpu_set_t others = allowed;
  CPU_CLR(cpu, &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0) {
    sched_setaffinity(0, sizeof allowed, &allowed);
  }
}
#else
int current_cpu() { return -1; }
void move_off(int /*cpu*/) {}
#endif

}  // namespace

int default_thread_count() { return omp_get_max_threads(); }

void parallel_for(std::int64_t count, int threads,
                  const std::function<void(std::int64_t, int)>& body) {
  std::atomic<std::int64_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  std::int64_t failed_index = count;
  const int first_cpu = current_cpu();

  const auto work = [&](int thread) noexcept {
    if (thread != 0) move_off(first_cpu);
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
