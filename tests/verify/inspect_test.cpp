// Inspection finds planted faults, and raises no alarm over good noise, bricks or seas.
#include "verify/inspect/inspect.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/hash.h"
#include "support/catch.h"
#include "verify/inspect/inspect_report.h"
#include "verify/pictures.h"

namespace texkiln::test {
namespace {

constexpr int kSide = 64;
constexpr int kSeeds = 25;

double random_at(int seed, int x, int y) {
  return unit_interval(derive_seed(derive_seed(seed, x), y));
}

/// Fractal value noise in 0..1, with 4 cells in each `period` of pixels.
Formula noise(int seed, int octaves, int period, double offset = 0.5) {
  return [=](int x, int y) {
    double sum = 0;
    for (int octave = 0; octave < octaves; ++octave) {
      const int cells = 4 << octave;
      const double u = (x + offset) * cells / period;
      const double v = (y + offset) * cells / period;
      const auto fade = [](double t) { return t * t * t * (t * (6 * t - 15) + 10); };
      const auto corner = [&](int i, int j) {
        return random_at(seed * 8 + octave, (static_cast<int>(u) + i) % cells,
                         (static_cast<int>(v) + j) % cells);
      };
      const auto row = [&](int j) {
        return std::lerp(corner(0, j), corner(1, j), fade(u - std::floor(u)));
      };
      sum += std::lerp(row(0), row(1), fade(v - std::floor(v))) / (2 << octave);
    }
    return sum;
  };
}

/// Running bond that repeats every `period`, with `shift` moving the mortar over the border.
Formula bricks(int seed, int period, int shift) {
  return [=](int x, int y) {
    const int course = (y + shift) % period / 8;
    const int along = (x + shift + course % 2 * 8) % period;
    if ((y + shift) % 8 < 2 || along % 16 < 2) return 0.1;
    return 0.4 + 0.5 * random_at(seed, along / 16, course) + 0.05 * random_at(seed, x, y + 99);
  };
}

Formula with_sea(const Formula& land) {
  return [=](int x, int y) { return std::max(0.0, land(x, y) - 0.5); };
}

/// Pictures with nothing wrong, which repeat every `period` pixels.
std::vector<Formula> good_pictures(int seed, int period) {
  return {noise(seed, 1, period),
          noise(seed, 4, period),
          with_sea(noise(seed, 4, period)),
          bricks(seed, period, seed % 4),
          [=](int x, int y) { return random_at(seed, x, y); },
          [=](int x, int y) {
            return std::floor(x % period / 16.0) * 0.2 + 0.01 * random_at(seed, x, y);
          }};
}

/// In the format of the extension: r8, r16 or r32.
std::filesystem::path write(const TempFolder& folder, const std::string& name,
                            const Formula& formula, int side = kSide) {
  if (name.ends_with("32")) return folder.write(name, raw_bytes<float>(side, side, formula));
  const double largest = name.ends_with("8") ? 255 : 65535;
  const auto scaled = [&](int x, int y) {
    return std::round(std::clamp(formula(x, y), 0.0, 1.0) * largest);
  };
  return folder.write(name, largest == 255 ? raw_bytes<std::uint8_t>(side, side, scaled)
                                           : raw_bytes<std::uint16_t>(side, side, scaled));
}

FileFacts facts_of(const std::string& name, const Formula& formula, int side = kSide) {
  const TempFolder folder;
  return inspect_files(std::array{write(folder, name, formula, side)}).files.at(0);
}

std::string kinds_of(const FileFacts& facts) {
  std::string kinds;
  for (const Finding& finding : facts.findings) kinds += (kinds.empty() ? "" : " ") + finding.kind;
  return kinds;
}

struct Cut {
  std::string pattern = "t_x{}_y{}.r16";
  int overlap = 0;
  bool upwards = false;
  double error = 0;  ///< Added to the tile at 1,0.
};

TileSet cut_in_four(const Formula& world, const Cut& cut) {
  const TempFolder folder;
  std::vector<std::filesystem::path> paths;
  for (const auto& cell : {std::pair(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
    const auto tile = [&](int x, int y) {
      return world(x + cell.first * kSide, y + cell.second * kSide) +
             (cell == std::pair(1, 0) ? cut.error : 0);
    };
    const int number = cut.upwards ? 1 - cell.second : cell.second;
    paths.push_back(write(folder, fmt::format(fmt::runtime(cut.pattern), cell.first, number), tile,
                          kSide + cut.overlap));
  }
  return inspect_files(paths).tile_sets.at(0);
}

}  // namespace

TEST_CASE("good pictures have no problems and no seams") {
  for (int seed = 0; seed < kSeeds; ++seed) {
    int kind = 0;
    for (const Formula& picture : good_pictures(seed, kSide)) {
      for (const char* name : {"a.r8", "a.r16", "a.r32"}) {
        const FileFacts facts = facts_of(name, picture);
        CAPTURE(seed, kind, name);
        CHECK(kinds_of(facts).empty());
        for (const AxisFacts& axis : facts.axes) {
          CHECK(
              (axis.tiling == Tiling::seamless || (kind >= 3 && axis.tiling == Tiling::hard_edge)));
        }
      }
      ++kind;
    }
  }
}

TEST_CASE("seams and repeated edges are found on the axis that has them") {
  for (int seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(seed);
    const Formula wide = noise(seed, 4, 4 * kSide);
    const FileFacts cropped = facts_of("a.r16", [&](int x, int y) { return wide(x, 4 * y); });
    CHECK(cropped.axes[0].tiling == Tiling::seam);
    CHECK(cropped.axes[1].tiling == Tiling::seamless);
    const FileFacts vertex = facts_of("a.r16", noise(seed, 4, kSide, 0), kSide + 1);
    CHECK(vertex.axes[0].tiling == Tiling::repeated_edge);
    CHECK(vertex.axes[1].tiling == Tiling::repeated_edge);
  }
  CHECK(facts_of("a.r8", noise(0, 1, kSide), 4).axes[0].tiling == Tiling::unknown);

  const TempFolder folder;
  const auto rising = folder.write(
      "a.r8", raw_bytes<std::uint8_t>(8, 8 * 16, [](int, int y) { return y / 8 * 9; }));
  const FileFacts volume = inspect_files(std::array{rising}, {8, 8, 16}).files.at(0);
  CHECK(volume.axes.at(1).tiling == Tiling::seamless);
  CHECK(volume.axes.at(2).tiling == Tiling::seam);
}

TEST_CASE("coarse data in a fine file is found") {
  const Formula land = noise(1, 4, kSide);
  const auto stepped = [&](double step) {
    return [=](int x, int y) { return std::floor(land(x, y) * 255) * step; };
  };
  CHECK_THAT(facts_of("a.r16", stepped(1.0 / 255)).findings.at(0).message, has("multiple of 257"));
  CHECK_THAT(facts_of("a.r16", stepped(256.0 / 65535)).findings.at(0).message,
             has("multiple of 256"));
  CHECK(kinds_of(facts_of("a.r32", stepped(1.0 / 255))) == "eight_bit_data");
  CHECK(kinds_of(facts_of("a.r32", [&](int x, int y) {
          const double unit = std::ldexp(1.0, std::ilogb(land(x, y)) - 10);
          return std::round(land(x, y) / unit) * unit;
        })) == "half_float_data");

  // A mask, whole metres and a ramp fit coarser samples too, but have lost nothing.
  CHECK(
      kinds_of(facts_of("a.r16", [&](int x, int y) { return land(x, y) > 0.5 ? 1 : 0; })).empty());
  CHECK(kinds_of(facts_of("a.r32", [&](int x, int y) {
          return std::round(2000 * land(x, y));
        })).empty());
  CHECK(kinds_of(facts_of("a.r32", [](int x, int) { return (x + 0.5) / kSide; })).empty());
}

TEST_CASE("clipped peaks, flat images, NaN and gamma are found") {
  const Formula land = noise(1, 4, 256);
  CHECK(kinds_of(facts_of(
            "a.r16", [&](int x, int y) { return 1.6 * land(x, y); }, 256)) == "clipped");
  const auto eased = [&](int x, int y) {
    const double t = std::clamp(4 * land(x, y) - 1.5, 0.0, 1.0);
    return t * t * (3 - 2 * t);
  };
  CHECK(kinds_of(facts_of("a.r16", eased, 256)).empty());
  CHECK(kinds_of(facts_of("a.r32", [](int, int) { return 0.5; })) == "flat");

  const TempFolder folder;
  const auto ramp = [](int x, int) { return x; };
  const Inspection found = inspect_files(std::array{
      folder.write("a.csv", "1,2,-inf\n3,nan,nan"), write_png(folder / "grey.png", 9, 9, 1, ramp),
      write_png(folder / "color.png", 9, 9, 3, ramp)});
  CHECK(kinds_of(found.files[0]) == "nan infinity");
  CHECK(found.files[0].findings[0].message == "NaN in 2 samples, first at pixel 1,1");
  CHECK(found.files[0].channels[0].mean == 2);
  CHECK(kinds_of(found.files[1]) == "gamma_on_grey");
  CHECK(kinds_of(found.files[2]).empty());
  CHECK_FALSE(found.clean());
}

TEST_CASE("tiles that meet have no cracks") {
  for (int seed = 0; seed < kSeeds; ++seed) {
    int kind = 0;
    for (const Formula& world : good_pictures(seed, 2 * kSide)) {
      for (const char* pattern : {"t_x{}_y{}.r8", "t_{}_{}.r16"}) {
        CAPTURE(seed, kind, pattern);
        const TileSet set = cut_in_four(world, {pattern, seed % 2});
        CHECK(set.joints == 4);
        CHECK(set.cracks.empty());
        if (seed % 2 == 0) CHECK_FALSE(set.shared_edges);
      }
      ++kind;
    }
  }
}

TEST_CASE("a tile that is off cracks against both of its neighbours") {
  for (int seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(seed);
    const Formula world = noise(seed, 4, 300);
    CHECK(cut_in_four(world, {.error = 0.05}).cracks.size() == 2);
    const TileSet shared = cut_in_four(world, {.overlap = 1, .error = 3.0 / 65535});
    CHECK(shared.shared_edges);
    REQUIRE(shared.cracks.size() == 2);
    CHECK(shared.cracks[0].second.filename() == "t_x1_y0.r16");
    CHECK(shared.cracks[0].largest_step == 3);

    const TileSet unity = cut_in_four(world, {"t_{}_{}.r16", 1, true});
    CHECK(unity.cracks.empty());
    CHECK(unity.numbered_upwards);
    CHECK(cut_in_four(world, {.overlap = 1, .upwards = true}).cracks.size() == 2);
  }
}

TEST_CASE("an inspection reads as text and as JSON") {
  const TempFolder folder;
  const auto ramp = [](int x, int) { return x / 63.0; };
  const Inspection found = inspect_files(
      std::array{write(folder, "\xE9_0_0.r8", ramp), write(folder, "\xE9_1_0.r8", ramp),
                 write(folder, "\xE9_0_1.r8", ramp, 9), write(folder, "seed_512_1.r8", ramp),
                 write(folder, "seed_512_2.r8", noise(1, 1, kSide))});
  CHECK_THAT(
      describe(found),
      has("\\xe9_0_0.r8: headerless, 64x64, 1 channel, 8-bit\n  note: taken to be a square") &&
          has("values: 0 to 255, mean 127.5, 64 levels, 1.56% at 0, 1.56% at 255\n") &&
          has("x: does not tile") && has("3 tiles; 2 cracks in 2 joints") && has("differ in size"));
  const auto json = nlohmann::json::parse(json_report(found));
  CHECK(json["files"][0]["share_at_ceiling"][0] == 1.0 / 64);
  CHECK(json["files"][0]["tiling"]["y"]["verdict"] == "seamless");
  CHECK(json["tile_sets"].size() == 1);
  CHECK(json["tile_sets"][0]["cracks"][0]["largest_step"] == 255);
}

}  // namespace texkiln::test
