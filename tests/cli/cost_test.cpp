// What a bake is said to cost, against what it does cost. Nothing here is timed.
#include <fmt/format.h>

#include "support/catch.h"
#include "support/sanitizer.h"
#include "support/shell.h"

namespace texkiln::test {
namespace {

std::string many_blurs() {
  std::string sum = "0";
  for (int i = 0; i < 200; ++i) sum += fmt::format("+blur(perlin(seed={}),radius=.1)/200", i);
  return sum;
}

std::string nested_blurs(int count) {
  std::string text = "perlin()";
  for (int i = 0; i < count; ++i) text = fmt::format("blur({}, radius=0.1)", text);
  return text;
}

constexpr const char* kWarpedBlur = "warp(blur(perlin(), radius=.01), by=perlin(), amount=8)";

TEST_CASE("explain gives the memory to within a factor of two") {
  if (kSanitized) return;
  const Shell shell;
  shell.output_of("texkiln bake -e 'pack(u, v, u)' --size 2048 -o big.tif");
  for (const auto& [text, size] :
       std::vector<std::pair<std::string, int>>{{"u", 64},
                                                {many_blurs(), 256},
                                                {kWarpedBlur, 512},
                                                {"rotate(blur(u, .002), 30)", 2048},
                                                {"image(\"big.tif\")", 64},
                                                {"flow(perlin(), resolution=1024)", 64}}) {
    const std::string words = fmt::format(" -e '{}' --size {} --threads 2 -o a.exr", text, size);
    const double said = std::stod(
        shell.output_of("texkiln explain" + words + " | grep -oP 'needed: \\K\\S+(?= MiB)'"));
    shell.output_of("env time -o peak -f %M texkiln bake" + words);
    const double peak = std::stod(shell.read("peak")) / 1024;
    INFO(text.substr(0, 60));
    CHECK(said < 2 * peak);
    CHECK(said > peak / 2);
  }
}

TEST_CASE("a bake that can make do with less memory is not refused", "[posix]") {
  if (kSanitized) return;
  const Shell shell;
  shell.output_of("ulimit -v 2097152; texkiln bake --size 256 -o a.exr -e '" + many_blurs() + "'");

  const std::string bake =
      fmt::format("texkiln bake -e '{}' --size 768 --threads 2 -o ", kWarpedBlur);
  shell.output_of(bake + "a.exr");
  const Outcome tight = shell.run("ulimit -v 300000; " + bake + "b.exr && cmp a.exr b.exr");
  CHECK(tight.status == 0);
  CHECK_THAT(tight.err, has("note: this bake would like"));
}

TEST_CASE("a block grows with the halo of a chain, whose links share registers") {
  std::string text = "a0 = perlin()\n";
  for (int i = 1; i < 120; ++i)
    text += fmt::format("a{0} = a{1} + .01 * curvature(a{1}) * pixel * pixel\n", i, i - 1);
  const std::string plan = Shell().output_of("texkiln explain - --threads 2", text + "a119");
  CHECK_THAT(plan, has("blocks of 512 and strips of 256 rows"));
  CHECK(std::stoi(plan.substr(plan.find(" steps, ") + 8)) < 16);
}

TEST_CASE("work that would take hours is announced before it starts") {
  const Shell shell;
  const auto first_line = [&](const std::string& text, int size) {
    return shell
        .run(fmt::format(
            "exec 3< <(exec texkiln bake -e '{}' --size {} --window 0,0,1,1 -o a.png 2>&1)\n"
            "read -rt 60 -u 3 line; kill $!; echo \"$line\"",
            text, size))
        .out;
  };
  CHECK_THAT(first_line("blur(perlin(), radius=.5)", 1048576),
             has(":1:1: note:") && has("`blur`") && has("e+13 points"));
  CHECK_THAT(first_line("normalize(perlin())", 262144), has("note:") && has("whole canvas"));
  CHECK(shell.run("texkiln bake -e 'blur(perlin(), radius=.5)' --window 0,0,1,1 -o a.png")
            .err.empty());
}

TEST_CASE("the limit on nesting counts the blurs that were written") {
  const Shell shell;
  const auto run = [&](const char* command, const std::string& text) {
    return shell.run(fmt::format("texkiln {} -e '{}' --size 128 -o a.exr", command, text));
  };
  CHECK(run("explain", nested_blurs(32)).status == 0);
  CHECK_THAT(run("explain", nested_blurs(33)).err, has("deeper than 32"));

  // The variances of Gaussians add up.
  REQUIRE(run("bake", nested_blurs(11)).status == 0);
  CHECK(shell
            .run("texkiln bake -e 'blur(perlin(), 0.1 * sqrt(11))' --size 128 -o b.exr && "
                 "texkiln compare a.exr b.exr --tolerance 1e-4")
            .status == 0);
}

}  // namespace
}  // namespace texkiln::test
