#include <process.h>

#include <limits>

#include "platform/native_threads.h"
#include "platform/windows/win32.h"

namespace texkiln::native {
namespace {

unsigned __stdcall call_function(void* function) {
  (*static_cast<std::function<void()>*>(function))();
  return 0;
}

}  // namespace

double cpu_quota() { return std::numeric_limits<double>::infinity(); }

int current_cpu() { return -1; }
void move_off(int /*cpu*/) {}

void prepare_for_forks() {}

bool run_on_stack_of(std::size_t bytes, std::function<void()> work) {
  const std::uintptr_t started =
      _beginthreadex(nullptr, static_cast<unsigned>(bytes), call_function, &work,
                     STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is a number, and points to nothing.
  const win32::Handle thread(reinterpret_cast<HANDLE>(started));
  if (thread) WaitForSingleObject(thread.get(), INFINITE);
  return thread != nullptr;
}

}  // namespace texkiln::native
