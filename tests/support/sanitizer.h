// A sanitizer owns malloc and reserves terabytes of addresses, so under one the program can run
// with neither a preloaded library nor `ulimit -v`.
#pragma once

#ifndef __has_feature
#define __has_feature(name) 0
#endif

namespace texkiln::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

}  // namespace texkiln::test
