#include <fmt/format.h>

#include <string>

#include "commands.h"
#include "sections.h"

namespace texkiln::bench {
namespace {

/// Both sides read a PNG, use a filter of the same reach, and write a TIFF with no compression.
void bench_enlarging() {
  usage_of(
      "$texkiln bake -q -e 'fbm(perlin(), octaves=10)' --size 4096 -o height.png && "
      "$texkiln bake -q marble --out albedo --size 4096 -o color.png");
  for (const char* as : {"height", "color"}) {
    for (const auto& [ours, theirs] : {std::pair("linear", "triangle"), {"cubic", "catmull-rom"}}) {
      const Usage own = usage_of(fmt::format(
          R"($texkiln bake -q -e 'image("{0}.png", as="{0}", filter="{1}")' --size 6144 )"
          "--threads 1 -o a.tif",
          as, ours));
      const Usage peer = usage_of(fmt::format(
          "oiiotool --threads 1 {}.png --resize:filter={} 6144x6144 --compression none -o b.tif",
          as, theirs));
      fmt::print("  {:<44}{:>9.3f} s  {:.1f}x oiiotool --resize\n",
                 fmt::format("4096 to 6144, {}, {}", as, ours), own.cpu_seconds,
                 peer.cpu_seconds / own.cpu_seconds);
    }
  }
}

/// The window is far larger than the picture, so that reading the file counts for little.
void bench_shrinking() {
  usage_of("$texkiln bake -q -e 'fbm(perlin())' --size 1024 --wrap xy -o tile.png");
  for (const char* turn : {"0", "30"}) {
    std::string times;
    for (const char* factor : {"0.7", "0.07", "0.007", "0.00007"}) {
      const Usage usage = usage_of(fmt::format(
          R"($texkiln bake -q -e 'image("tile.png", as="height", edge="repeat") |> scale({}) |> )"
          "rotate({})' --window 0,0,4096,4096 --threads 1 --format r32 -o /dev/null 2>/dev/null",
          factor, turn));
      times += fmt::format("  {:.1f} at {}", usage.cpu_seconds * 1e9 / (4096 * 4096), factor);
    }
    fmt::print("  ns a pixel by scale, turned {:>2} degrees:{}\n", turn, times);
  }
}

void bench_large_model() {
  usage_of(
      "$texkiln bake -q -e 'fbm(perlin(), octaves=8)' --size 16384 -o plain.tif && "
      "gdal_translate -q -a_srs EPSG:32611 -a_ullr 0 491520 491520 0 -co TILED=YES plain.tif "
      "dem.tif && rm plain.tif");
  const Usage usage = usage_of(
      R"($texkiln bake -q -e 'image("dem.tif", as="height")' --range 0..65535 --tiles 4x4 )"
      "--format r16 -o tiles/ && rm -r dem.tif tiles");
  fmt::print("  {:<44}{:>9.3f} s  {:.2f}x the memory of its samples as floats\n",
             "16384x16384 elevations to 16 tiles", usage.cpu_seconds,
             usage.peak_bytes / (4.0 * 16384 * 16384));
}

}  // namespace

void bench_images() {
  fmt::print("Images, in processor time\n");
  bench_enlarging();
  bench_shrinking();
  bench_large_model();
  fmt::print("\n");
}

}  // namespace texkiln::bench
