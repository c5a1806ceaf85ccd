// Hands the fuzzer's bytes to a parser that takes a path.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>

/// The path of a file in memory that holds these bytes until the next call.
inline std::string file_holding(const std::uint8_t* bytes, std::size_t size) {
  static const int descriptor = memfd_create("input", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes, size, 0) < 0) std::abort();
  return "/proc/self/fd/" + std::to_string(descriptor);
}
