// Scattering, distances and the materials that are made with them.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "commands.h"
#include "sections.h"

namespace texkiln::bench {
namespace {

/// Discs of random height that cover the canvas twice over.
double discs_time(int across) {
  const double radius = std::sqrt(2 / std::numbers::pi) / across;
  return cpu_time(
      9, fmt::format("-e 'scatter(random() * bevel(circle({0}), {0} / 2), freq={1}, radius={0})' "
                     "--size 2048 --wrap xy --format r32 -o /dev/null",
                     radius, across));
}

/// The seconds that SciPy takes for the signed distance to the edge of a square mask of bytes.
double scipy_distance_time(const std::string& mask, int size) {
  const auto rates = peer_rates(
      fmt::format("/usr/bin/python3 -c 'import numpy, time, timeit; from scipy.ndimage import "
                  "distance_transform_edt as edt; "
                  "m = numpy.fromfile(\"{0}\", numpy.uint8).reshape({1}, {1}) > 127; "
                  "print(\"one\", min(timeit.repeat(lambda: edt(m), timer=time.process_time, "
                  "number=1, repeat=3)))'",
                  mask, size));
  return rates.at("one");
}

}  // namespace

void bench_materials() {
  fmt::print("Shapes and materials at 2048, in processor time\n");
  const double few = discs_time(32);
  const double many = discs_time(317);
  print_row("1,024 discs", few);
  print_row("100,489 discs", many, fmt::format("{:.2f}x the time of 1,024", many / few));

  cpu_time(1, "-e 'fbm(perlin()) > 0.1' --size 2048 --range 0..1 --bits 8 -o mask.raw");
  const double distance =
      cpu_time(9, "-e 'distance_to(fbm(perlin()) > 0.1)' --size 2048 --format r32 -o /dev/null");
  print_row("distance_to", distance,
            fmt::format("{:.1f}x as fast as one unsigned transform of SciPy's",
                        scipy_distance_time("mask.raw", 2048) / distance));

  for (const std::string preset :
       {"asphalt", "brick_wall", "brushed_metal", "concrete", "forest_floor", "grass", "gravel",
        "herringbone_parquet", "hex_tiles", "leather", "oak_floor", "plaster", "riveted_panel",
        "woven_fabric"}) {
    const double marble = cpu_time(1, "marble --size 2048 -o set/");
    const double seconds = cpu_time(1, preset + " --size 2048 -o set/");
    print_row(preset, seconds, fmt::format("{:.1f}x marble's time", seconds / marble));
  }
  fmt::print("\n");
}

}  // namespace texkiln::bench
