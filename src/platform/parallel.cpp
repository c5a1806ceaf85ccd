#include "platform/parallel.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <utility>

#include "platform/control_group.h"
#include "platform/memory.h"
#include "platform/team.h"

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

/// The team that this thread leads, unless it is in one of its loops.
thread_local Team* own_team = nullptr;

/// A child process has none of its parent's other threads, but GNU's OpenMP would wait for them
/// for ever. So they are let go before each fork, and start again when they are next needed.
void prepare_for_forks() {
  [[maybe_unused]] static const int once =
      pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
}

void lead_team(int threads, const std::function<void()>& work) {
  prepare_for_forks();
  Team team;
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  if (omp_get_thread_num() == 0) {
    own_team = &team;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    own_team = nullptr;
    team.disband();
  } else {
    team.help();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

int default_thread_count() {
  const int threads = omp_get_max_threads();
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return threads;
  static const double quota = control_group_cpus();
  return static_cast<int>(std::clamp<double>(std::ceil(quota), 1, threads));
}

void with_threads_ready(int threads, const std::function<void()>& work) {
  // The loops may turn out to need fewer, so threads are started early only if that costs little.
  constexpr double kRoomForEach = 64 << 20;
  const bool worth_it = own_team == nullptr && threads > 1 && threads <= omp_get_num_procs() &&
                        threads * kRoomForEach <= available_memory();
  worth_it ? lead_team(threads, work) : work();
}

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

  const auto seats = static_cast<int>(std::min<std::int64_t>(threads, count));
  const auto share = [&] {
    Team* const team = std::exchange(own_team, nullptr);
    team->share(seats, std::ref(work));
    own_team = team;
  };
  if (seats <= 1) {
    work(0);
  } else if (own_team != nullptr) {
    share();
  } else {
    lead_team(seats, share);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace texkiln
