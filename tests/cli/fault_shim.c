// Preloaded into texkiln to make the system fail at a chosen moment. Needs glibc.
//
//   FAULT_IN=write|close|rename|malloc   The calls to count. Of writes and closes, only those on
//                                        regular files opened for writing count.
//   FAULT_AT=N                           The call that fails, from 1. Later writes fail too, as
//                                        they do on a full disk.
//   FAULT_SIGNAL=N                       Sends this signal at that call instead.
//   FAULT_COUNT=PATH                     Receives the number of calls, on a normal exit.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* old, size_t size);
void* __libc_memalign(size_t alignment, size_t size);

static const char* counted = "";
static long fault_at;
static int signal_to_send;
static atomic_long calls;

static long number_in(const char* variable) {
  return getenv(variable) != NULL ? atol(getenv(variable)) : 0;
}

// Counting starts when main() sets up its signals. Before that, no program can report a failure.
sighandler_t signal(int number, sighandler_t handler) {
  if (*counted == '\0' && getenv("FAULT_IN") != NULL) {
    fault_at = number_in("FAULT_AT");
    signal_to_send = (int)number_in("FAULT_SIGNAL");
    counted = getenv("FAULT_IN");
  }
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
  struct sigaction old;
  return sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

__attribute__((destructor)) static void report_count(void) {
  const long total = calls;
  FILE* file = getenv("FAULT_COUNT") != NULL ? fopen(getenv("FAULT_COUNT"), "w") : NULL;
  if (file == NULL) return;
  fprintf(file, "%ld\n", total);
  fclose(file);
}

static bool fails(const char* call, int error) {
  if (strcmp(call, counted) != 0) return false;
  const long count = ++calls;
  if (signal_to_send != 0) {
    if (count == fault_at) raise(signal_to_send);
    return false;
  }
  if (fault_at == 0 || (error == ENOSPC ? count < fault_at : count != fault_at)) return false;
  errno = error;
  return true;
}

// LLVM's OpenMP registers itself in a file, and does not mind if that fails.
static bool is_of_openmp(int descriptor) {
  char link[32];
  char path[256] = "";
  snprintf(link, sizeof(link), "/proc/self/fd/%d", descriptor);
  return readlink(link, path, sizeof(path) - 1) > 0 && strstr(path, "__KMP_") != NULL;
}

static bool is_output(int descriptor) {
  struct stat status;
  return descriptor > STDERR_FILENO && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
         (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY && !is_of_openmp(descriptor);
}

ssize_t pwrite(int descriptor, const void* bytes, size_t size, off_t offset) {
  if (is_output(descriptor) && fails("write", ENOSPC)) return -1;
  return syscall(SYS_pwrite64, descriptor, bytes, size, offset);
}

int close(int descriptor) {
  const bool output = is_output(descriptor);
  const int result = (int)syscall(SYS_close, descriptor);
  return output && fails("close", EIO) ? -1 : result;
}

int rename(const char* from, const char* to) {
  return fails("rename", EIO) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

void* malloc(size_t size) { return fails("malloc", ENOMEM) ? NULL : __libc_malloc(size); }

void* calloc(size_t count, size_t size) {
  return fails("malloc", ENOMEM) ? NULL : __libc_calloc(count, size);
}

void* realloc(void* old, size_t size) {
  return fails("malloc", ENOMEM) ? NULL : __libc_realloc(old, size);
}

void* aligned_alloc(size_t alignment, size_t size) {
  return fails("malloc", ENOMEM) ? NULL : __libc_memalign(alignment, size);
}
