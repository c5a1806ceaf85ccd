// Sets up the process, runs one command, and turns its failure into an exit status.
#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <new>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/error.h"
#include "base/suggest.h"
#include "cli/help.h"
#include "cli/shared_flags.h"
#include "cli/terminal.h"
#include "formats/temporary_file.h"
#include "texkiln/texkiln.h"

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

const Command& find_command(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw bad_input("there is no command `{}`; {}", name, suggest_or_list(name, names));
}

int run(std::vector<std::string> words) {
  if (words.empty()) {
    print_message(program_help());
    return static_cast<int>(ErrorKind::bad_input);
  }
  if (words[0] == "--version") {
    print_data(fmt::format("texkiln {} (language version {})\n", version(), kLanguageVersion));
    return 0;
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print_data(words.size() > 1 ? command_help(find_command(words[1])) : program_help());
    return 0;
  }
  const Command& command = find_command(words[0]);
  words.erase(words.begin());
  const CommandLine line = parse_command_line(command, words);
  if (!line.has("--help")) return command.run(line);
  const bool of_preset = command.takes_source && has_source(line);
  print_data(command_help(command) + (of_preset ? "\n" + preset_help(*read_source(line)) : ""));
  return 0;
}

}  // namespace
}  // namespace texkiln

int main(int argc, char** argv) {
  using namespace texkiln;
  set_up_process();
  int status = kOutOfResources;
  try {
    status = run({argv + 1, argv + argc});
  } catch (const Error& error) {
    print_message(error.what());
    status = static_cast<int>(error.kind());
  } catch (const std::bad_alloc&) {
    print_message("error: out of memory");
  } catch (const std::exception& error) {
    print_message("error: the system refused a request:");
    print_message(error.what());
  }
  finished = true;
  return status;
}
