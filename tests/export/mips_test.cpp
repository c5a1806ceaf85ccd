// Mip chains that are streamed, and cut-outs.
#include "export/samples.h"
#include "raster/mipmap.h"
#include "support/sanitizer.h"

namespace texkiln::test {
namespace {

TEST_CASE("a streamed chain equals one made from whole levels") {
  const auto [width, height, depth] =
      GENERATE(table<int, int, int>({{37, 1100, 1}, {64, 1, 1}, {9, 6, 11}}));
  const bool wraps = GENERATE(false, true);
  const Shell shell;
  const std::string size =
      std::to_string(width) + "x" + std::to_string(height) + "x" + std::to_string(depth);
  CAPTURE(size, wraps);
  shell.output_of(
      "texkiln bake -e 'rgb(white(), white(seed=1), 0.5, abs(white(seed=2)))' --bits 32 --mips "
      "--threads 3 -o a.dds --size " +
      size + (wraps ? " --wrap xyz" : ""));
  const std::vector<double> found = samples_of(shell / "a.dds").values;
  Image level{PixelType::color, width, height, depth, 4};
  level.samples.resize(level.index(0, 0, depth));
  std::transform(found.begin(), found.begin() + std::ssize(level.samples), level.samples.begin(),
                 [](double value) { return static_cast<float>(value); });
  std::vector<double> expected;
  for (int mip = 0; mip < mip_count(width, height, depth); ++mip) {
    expected.insert(expected.end(), level.samples.begin(), level.samples.end());
    level = next_mip(level, {wraps, wraps, wraps}, 1);
  }
  CHECK((found == expected));
}

TEST_CASE("a wrapped chain of 16384 pixels a side takes under 128 MiB") {
  if (kSanitized) return;
  const Shell shell;
  shell.output_of(
      "/usr/bin/time -f %M -o peak texkiln bake -e 'out a = abs(perlin())' --wrap xy --size 16384 "
      "--mips --encoding bc4 --threads 2 -o a.ktx2");
  CHECK(std::stoi(shell.read("peak")) < 128 * 1024);
}

TEST_CASE("--cutout keeps the share of each level that passes the cutoff") {
  const Shell shell;
  const std::string bake =
      "texkiln bake -e 'rgb(u, 1, 0, fbm(perlin(freq=16)) > 0.15)' --size 256 --mips ";
  shell.output_of(bake + "-o 'plain{mip}.png'; " + bake + "--cutout 0.5 -o 'cut{mip}.png'");
  const auto coverage = [&](const std::string& name, int mip) {
    const std::vector<double> values =
        samples_of(shell / (name + std::to_string(mip) + ".png")).values;
    double passing = 0;
    for (std::size_t i = 3; i < values.size(); i += 4) passing += values[i] >= 128 ? 4 : 0;
    return passing / static_cast<double>(values.size());
  };
  CHECK((shell.read("plain0.png") == shell.read("cut0.png")));
  CHECK(coverage("plain", 4) < coverage("plain", 0) / 2);
  for (int mip = 1; mip <= 5; ++mip)
    CHECK(std::abs(coverage("cut", mip) - coverage("cut", 0)) < 0.01);
  expect_refused("-e u --mips --cutout 0.5 -o a.dds", "needs a colour with alpha");
  expect_refused("-e 'out opacity = u' --cutout 0.5 -o a.dds", "add --mips");
  expect_refused("-e 'out opacity = u' --mips --cutout 1 -o a.dds", "0.01 to 0.99");
}

}  // namespace
}  // namespace texkiln::test
