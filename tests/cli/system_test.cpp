// Unusual processors, limits and words on the command line.
#include <fmt/format.h>

#include "support/catch.h"
#include "support/sanitizer.h"
#include "support/shell.h"

namespace texkiln::test {
namespace {

#ifdef __x86_64__
TEST_CASE("a SIMD target is chosen only if the CPU has all that it was compiled for", "[posix]") {
  if (kSanitized) return;
  const Shell shell;
  const auto chosen_on = [&](const std::string& cpu) {
    // glibc itself takes BMI1 for granted where there is AVX2.
    return shell.output_of("GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-BMI2 qemu-x86_64 -cpu " + cpu +
                           " $(which texkiln) bake -e 'fbm(perlin())' --size 32 --bits 16 "
                           "--threads 1 -o a.exr --json | jq -j .simd");
  };
  CHECK(chosen_on("Haswell") == "avx2");
  for (const std::string missing : {"f16c", "bmi1", "bmi2", "fma"})
    CHECK(chosen_on("Haswell,-" + missing) == "sse4");
  CHECK(chosen_on("Westmere,-aes") == "scalar");
}
#endif

TEST_CASE("more outputs than open files bake, in every way of writing", "[posix]") {
  const Shell shell;
  shell.output_of("for i in $(seq 100); do echo \"out o$i = u / $i\"; done >p.kiln");
  for (const std::string flags :
       {"", "--format tif", "--format dds --mips", "--format exr --compress small"}) {
    INFO(flags);
    const std::string bake = "texkiln bake p.kiln --size 300x256 " + flags;
    shell.output_of(fmt::format(
        "rm -rf a b; {0} -o a/ && ulimit -n 32 && {0} -o b/ && {0} -o b/ && diff -r a b", bake));
    CHECK(shell.files().size() == 201);
  }
}

TEST_CASE("control characters reach the terminal as text", "[posix]") {
  const Shell shell;
  shell.write(
      "\x1b[2J.kiln",
      "# \x1b[31m\nparam k = \"\x1b\"  # \x1b\nassert mean(u) > 1, \"\x1b[31m\xC2\x9B\"\nu");
  for (const std::string command :
       {"bake ./*.kiln --size 4 -o a.png", "bake $'no\\e.kiln' -o a.png", "presets ./*.kiln",
        "explain ./*.kiln", "bake ./*.kiln --help", "check ./*.kiln --size 4 --golden g",
        "inspect $'\\e.png'", "nodes $'\\e'"}) {
    const Outcome outcome = shell.run("texkiln " + command);
    INFO(command);
    CHECK((outcome.out + outcome.err).find_first_of("\x1b\x9b") == std::string::npos);
    CHECK_THAT(outcome.out + outcome.err, has("\\x1b"));
  }
}

TEST_CASE("a value in square brackets is taken as typed") {
  for (const std::string name : {"[[aa]]", "[a,b]", "[]", "[a]"}) {
    const Shell shell;
    shell.output_of("texkiln bake -e u --size 4 --format png -o '" + name + "'");
    shell.output_of("texkiln bake -e u --size 4 --format png '--output=" + name + "'");
    shell.output_of("texkiln inspect '" + name + "'");
    CHECK(shell.files() == std::vector{name});
  }
}

TEST_CASE("sample reads UTF-16 as a spreadsheet saves it") {
  using namespace std::string_literals;
  CHECK(Shell().output_of("texkiln sample -e x+y",
                          "\xFF\xFE"
                          "1\0,\0"
                          "2\0\r\0\n\0"s) == "3\n");
}

}  // namespace
}  // namespace texkiln::test
