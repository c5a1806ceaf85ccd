#include "platform/process.h"

#include <cstdlib>
#include <new>

#include "platform/native_process.h"
#include "platform/temporary_file.h"
#include "texkiln/error.h"

namespace texkiln {
namespace {

bool finished = false;

[[noreturn]] void end_out_of_resources(std::string_view message) {
  remove_temporary_files();
  if (!message.empty()) native::write_standard_error(message);
  native::restore_terminal();
  std::_Exit(static_cast<int>(ErrorKind::resource));
}

/// OpenMP's runtime calls exit(1) when it cannot start a thread.
void at_exit() {
  if (!finished) end_out_of_resources("");
  native::restore_terminal();
}

}  // namespace

void end_without_memory() { end_out_of_resources("error: out of memory\n"); }

void set_up_process() {
  native::set_up_process();
  std::set_new_handler(end_without_memory);
  std::atexit(at_exit);
}

void expect_exit() { finished = true; }

}  // namespace texkiln
