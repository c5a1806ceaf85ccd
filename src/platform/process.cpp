#include "platform/process.h"

#include <pthread.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <new>
#include <string_view>

#include "platform/temporary_file.h"
#include "texkiln/error.h"

namespace texkiln {
namespace {

constexpr int kOutOfResources = static_cast<int>(ErrorKind::resource);
bool finished = false;

void end_by_signal(int signal) {
  remove_temporary_files();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Ends at once, since libraries allocate where no exception may pass.
[[noreturn]] void end_without_memory() {
  remove_temporary_files();
  constexpr std::string_view kMessage = "error: out of memory\n";
  [[maybe_unused]] const ssize_t ignored = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(kOutOfResources);
}

/// tinyexr and libtiff have calls of malloc that they do not check, and crash when one fails.
void end_by_crash(int signal) {
  if (errno == ENOMEM) end_without_memory();
  end_by_signal(signal);
}

/// OpenMP's runtime calls exit(1) when it cannot start a thread.
void end_unexpectedly() {
  if (finished) return;
  remove_temporary_files();
  _exit(kOutOfResources);
}

/// Leaves alone a signal that is ignored, as under nohup, or that a sanitizer handles.
void handle(int signal, void (*handler)(int)) {
  struct sigaction before = {};
  if (sigaction(signal, nullptr, &before) == 0 && before.sa_handler == SIG_DFL)
    std::signal(signal, handler);
}

}  // namespace

void set_up_process() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU})
    handle(signal, end_by_signal);
  for (const int signal : {SIGSEGV, SIGABRT}) handle(signal, end_by_crash);
  std::set_new_handler(end_without_memory);
  // A closed pipe or a file size limit then fails a write, which is reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::atexit(end_unexpectedly);
#ifdef __GLIBC__
  // By default each thread reserves 72 MiB of addresses, which counts against `ulimit -v`.
  mallopt(M_ARENA_MAX, 1);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 1 << 20);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
#endif
}

void expect_exit() { finished = true; }

}  // namespace texkiln
