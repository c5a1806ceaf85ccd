#include "platform/deep_stack.h"

#include <exception>

#include "base/make_error.h"
#include "platform/native_threads.h"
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

}  // namespace

void with_stack_for(int levels, const std::function<void()>& work) {
  std::exception_ptr failure;
  const auto run = [&] {
    const DefaultArithmetic arithmetic;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  if (levels <= kLevelsOnAnyStack) {
    run();
  } else if (!native::run_on_stack_of((2 << 20) + levels * kBytesPerLevel, run)) {
    throw resource_error("out of memory while reading the preset");
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace texkiln
