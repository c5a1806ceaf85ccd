#include "support/shell.h"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

#include "support/paths.h"

namespace texkiln::test {

Outcome Shell::run(const std::string& command, const std::string& input) const {
  const char* other = std::getenv("TEXKILN_TEST_BIN");
  const std::string programs = other != nullptr ? other : build_folder();
  const TempFolder streams;
  streams.write("in", input);
  streams.write("script",
                "PATH='" + programs + "':$PATH\ncd '" + path().string() + "'\n" + command);
  const std::string line = "cd '" + streams.path().string() + "' && bash script <in >out 2>err";
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams.read("out"),
          streams.read("err")};
}

std::string Shell::output_of(const std::string& command, const std::string& input) const {
  const Outcome outcome = run(command, input);
  if (outcome.status != 0) throw std::runtime_error(command + " failed:\n" + outcome.err);
  return outcome.out;
}

std::vector<std::string> Shell::files() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path())) {
    if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(path()));
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace texkiln::test
