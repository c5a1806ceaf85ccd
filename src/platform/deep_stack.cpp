#include "platform/deep_stack.h"

#include <pthread.h>

#include <exception>

#include "base/make_error.h"
#include "platform/parallel.h"

#ifndef __has_feature
#define __has_feature(name) 0
#endif

namespace texkiln {
namespace {

constexpr int kLevelsOnAnyStack = 64;
// Only the pages that are touched become memory.
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !__has_feature(address_sanitizer)
constexpr std::size_t kBytesPerLevel = 3 << 10;
#else
constexpr std::size_t kBytesPerLevel = 24 << 10;
#endif

struct Task {
  const std::function<void()>& work;
  std::exception_ptr failure;
};

void* run(void* argument) {
  Task& task = *static_cast<Task*>(argument);
  const DefaultArithmetic arithmetic;
  try {
    task.work();
  } catch (...) {
    task.failure = std::current_exception();
  }
  return nullptr;
}

}  // namespace

void with_stack_for(int levels, const std::function<void()>& work) {
  Task task{work};
  if (levels <= kLevelsOnAnyStack) {
    run(&task);
  } else {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (2 << 20) + levels * kBytesPerLevel);
    pthread_t thread{};
    const int error = pthread_create(&thread, &attributes, run, &task);
    pthread_attr_destroy(&attributes);
    if (error != 0) throw resource_error("out of memory while reading the preset");
    pthread_join(thread, nullptr);
  }
  if (task.failure) std::rethrow_exception(task.failure);
}

}  // namespace texkiln
