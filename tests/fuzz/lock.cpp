// Fuzzes the reader of lock files. What it accepts must come back whole when written and read.
#include "file_holding.h"
#include "texkiln/error.h"
#include "verify/lock/lock_file.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace texkiln;
  std::string text;
  try {
    text = lock_text(read_lock(file_holding(bytes, size)));
  } catch (const Error&) {
    return 0;
  }
  const auto* written = reinterpret_cast<const std::uint8_t*>(text.data());
  if (lock_text(read_lock(file_holding(written, text.size()))) != text) std::abort();
  return 0;
}
