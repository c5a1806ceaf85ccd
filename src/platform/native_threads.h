// What parallel.cpp and deep_stack.cpp need of the system. Each system has its own.
#pragma once

#include <cstddef>
#include <functional>

namespace texkiln::native {

/// How many CPUs' worth of time this process may use, or infinity.
double cpu_quota();

/// The CPU that this thread runs on, or -1 where `move_off` has no use for it.
int current_cpu();
/// Moves this thread to another CPU if it is on that one.
void move_off(int cpu);

/// Call before any parallel region.
void prepare_for_forks();

/// Calls `work`, which must not throw, on a new thread, and waits. False if none could be started.
bool run_on_stack_of(std::size_t bytes, std::function<void()> work);

}  // namespace texkiln::native
