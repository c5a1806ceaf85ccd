// A project of small presets in one command, beside a command for each.
#include <fmt/format.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <fstream>

#include "commands.h"
#include "sections.h"

namespace texkiln::bench {

void bench_batches() {
  constexpr std::array kNoises = {"fbm(perlin())", "ridged(simplex())", "worley()",
                                  "turbulence(value()) |> warp(by=perlin(), amount=0.1)"};
  std::filesystem::create_directory("project");
  for (std::size_t i = 0; i < 100; ++i) {
    std::ofstream(fmt::format("project/{}.kiln", i)) << fmt::format(
        "canvas size=128 seed={}\nout height = {}\nout normal = normal(0.02 * height)\n", i,
        kNoises[i % kNoises.size()]);
  }
  struct Times {
    double wall;
    double processor;
  };
  const auto times_of = [](const std::string& command) {
    std::filesystem::remove_all("baked");
    const auto start = std::chrono::steady_clock::now();
    const double processor = usage_of(command + " 2>/dev/null").cpu_seconds;
    return Times{std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                 processor};
  };
  std::vector<double> seconds, shares, cores;
  for (int round = 0; round < 7; ++round) {
    const Times apart = times_of("for each in project/*; do $texkiln bake $each -o baked/; done");
    const Times batch = times_of("$texkiln bake project/* -o baked/");
    seconds.push_back(batch.wall);
    shares.push_back(batch.wall / apart.wall);
    cores.push_back(batch.processor / batch.wall);
  }
  fmt::print("Batches\n");
  print_row("100 presets at 128, in one command", median(seconds),
            fmt::format("{:.2f} of the time of 100 commands, with {:.2f} cores busy",
                        median(shares), median(cores)));
}

}  // namespace texkiln::bench
