// This build beside an older one, on that one's presets.
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "commands.h"
#include "sections.h"

namespace texkiln::bench {
namespace {

/// The two take turns. Prints a row, and returns the median of their ratios.
double compare_builds(std::string_view name, const std::string& arguments) {
  std::vector<double> own;
  std::vector<double> ratios;
  for (int round = 0; round < 3; ++round) {
    const Usage older = usage_of("\"$OLDER\" bake -q --threads 1 " + arguments);
    own.push_back(cpu_time(1, arguments));
    ratios.push_back(older.cpu_seconds / own.back());
  }
  print_row(name, median(own), fmt::format("{:.2f}x as fast", median(ratios)));
  return median(ratios);
}

}  // namespace

void bench_against(const std::string& older) {
  setenv("OLDER", older.c_str(), 1);  // So that the shell does not read the path.
  fmt::print("Presets at 2048, and volumes at 128, in processor time\n");
  const auto presets = peer_rates(
      R"sh("$OLDER" presets --json | jq -r '.[] | "\(.name) \(.size | split("x") | length)"')sh");
  double logarithms = 0;
  for (const auto& [name, axes] : presets) {
    logarithms += std::log(compare_builds(
        name, fmt::format("{} --size {} -o set/", name, axes == 3 ? "128x128x128" : "2048")));
    usage_of("rm -r set");
  }
  fmt::print("  Geometric mean: {:.2f}x\n",
             std::exp(logarithms / static_cast<double>(presets.size())));
  compare_builds("erosion of 1024x1024 cells",
                 "-e 'erode(fbm(perlin(), octaves=8), resolution=1024)' --format r32 -o /dev/null");
}

}  // namespace texkiln::bench
