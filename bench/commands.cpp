#include "commands.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>

#include "base/number.h"

namespace texkiln::bench {

Usage usage_of(const std::string& command) {
  std::array<std::string, 3> words = {"sh", "-c", "texkiln='" TEXKILN_PROGRAM "'; " + command};
  const std::array<char*, 4> argv = {words[0].data(), words[1].data(), words[2].data()};
  pid_t child = 0;
  int status = 0;
  rusage usage{};
  if (posix_spawnp(&child, argv[0], nullptr, nullptr, argv.data(), environ) != 0 ||
      wait4(child, &status, 0, &usage) != child || status != 0) {
    throw std::runtime_error(command + " failed");
  }
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime),
          1024 * static_cast<double>(usage.ru_maxrss)};
}

double cpu_time(int runs, const std::string& arguments) {
  std::vector<double> seconds(runs);
  for (double& one : seconds)
    one = usage_of("$texkiln bake -q --threads 1 " + arguments).cpu_seconds;
  return median(seconds);
}

std::map<std::string, double, std::less<>> peer_rates(const std::string& command) {
  std::map<std::string, double, std::less<>> rates;
  if (command.empty()) return rates;
  std::FILE* pipe = popen(command.c_str(), "r");
  std::array<char, 256> line{};
  while (pipe != nullptr && std::fgets(line.data(), line.size(), pipe) != nullptr) {
    const std::vector<std::string_view> words = split(trim(line.data()), " ");
    rates[std::string(words.front())] = parse_real(words.back()).value_or(0);
  }
  if (pipe == nullptr || pclose(pipe) != 0) throw std::runtime_error(command + " failed");
  return rates;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

void print_row(std::string_view what, double seconds, const std::string& verdict) {
  fmt::print("  {:<44}{:>9.3f} s  {}\n", what, seconds, verdict);
}

}  // namespace texkiln::bench
