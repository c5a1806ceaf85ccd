// Gullies and roads beside a plain noise, and how lakes and points grow with the job.
#include <fmt/format.h>

#include <cmath>

#include "commands.h"
#include "sections.h"

namespace texkiln::bench {
namespace {

constexpr const char* kGround = "300 * fbm(simplex(freq=0.001), octaves=8)";

double terrain_time(int runs, const std::string& text, int size = 4096) {
  return cpu_time(runs,
                  fmt::format("-e 'h = {}; {}' --size {} --extent 4096 --format r32 -o /dev/null",
                              kGround, text, size));
}

/// It winds six times across the canvas.
std::string road_of_200_points() {
  std::string points;
  for (int i = 0; i < 200; ++i)
    points += fmt::format(", [{}, {:.1f}]", 50 + 20 * i, 2048 + 1800 * std::sin(i / 10.5));
  return fmt::format("road(h, [{}], 8)", points.substr(2));
}

}  // namespace

void bench_terrain() {
  fmt::print("Terrain, in processor time\n");
  const double noise = terrain_time(5, "h");
  print_row("8-octave simplex at 4096", noise);
  for (const auto& [name, text] : {std::pair("with gullies", std::string("gullies(h)")),
                                   {"with a road of 200 points", road_of_200_points()}}) {
    const double seconds = terrain_time(5, text);
    print_row(name, seconds, fmt::format("{:.2f}x the noise alone", seconds / noise));
  }

  const double few_cells = terrain_time(3, "lakes(h, 1024)", 1024);
  const double many_cells = terrain_time(1, "lakes(h, 4096)");
  print_row("lakes of 1024x1024 cells", few_cells);
  print_row("of 4096x4096", many_cells,
            fmt::format("{:.1f}x, where n log n is 19.2x", many_cells / few_cells));

  double last = 0;
  for (const double spacing : {12.8, 3.2}) {
    const double seconds = cpu_time(
        3, fmt::format("-e 'points({}, z={})' --extent 4096 -o points.csv", spacing, kGround));
    const double count = peer_rates("echo lines $(wc -l <points.csv)").at("lines") - 1;
    print_row(fmt::format("{} points with a height each", count), seconds,
              last > 0 ? fmt::format("{:.1f}x", seconds / last) : "");
    last = seconds;
  }
  fmt::print("\n");
}

}  // namespace texkiln::bench
