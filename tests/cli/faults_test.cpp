// When the system fails or a signal comes, old files stay whole and nothing is left behind.
#include <fmt/format.h>

#include <csignal>

#include "support/catch.h"
#include "support/paths.h"
#include "support/sanitizer.h"
#include "support/shell.h"

namespace texkiln::test {
namespace {

constexpr std::array kFormats = {"png", "exr", "r16", "raw", "r8",  "r32", "csv", "tga",
                                 "jpg", "bmp", "hdr", "tif", "dds", "glb", "obj"};

/// A bake of two outputs over old files, under tests/cli/fault_shim.c.
class FaultyBake {
 public:
  /// `calls` is a FAULT_IN. A first run, with no fault, counts them.
  FaultyBake(const std::string& format, const std::string& calls, const std::string& flags = "")
      : names_({"a." + format, "b." + format}),
        command_(fmt::format("LD_PRELOAD='{}' FAULT_IN={} texkiln bake -e "
                             "'out a = abs(white()); "
                             "out b = u' --size 40 --threads 2 --out a,b -o '{{name}}.{}' {}",
                             build_folder() + "/tests/cli/libfault_shim.so", calls, format,
                             flags)) {
    count_ = std::stoi(run("FAULT_COUNT=/dev/stdout").out);
    for (const std::string& name : names_) whole_.push_back(shell_.read(name));
  }

  [[nodiscard]] int count() const { return count_; }

  /// The call fails, or sends the signal. Both files must be old, or both new with status 0.
  int check_fault_at(int call, int signal = 0) const {
    const Outcome outcome = run(fmt::format("FAULT_AT={} FAULT_SIGNAL={}", call, signal));
    INFO(command_ << "\ncall " << call << ": " << outcome.err);
    for (std::size_t i = 0; i < names_.size(); ++i) {
      CHECK((shell_.read(names_[i]) == (outcome.status == 0 ? whole_[i] : "old") ||
             (may_be_mixed && shell_.read(names_[i]) == whole_[i])));
    }
    if (signal != SIGKILL) CHECK(shell_.files() == names_);
    if (signal == 0) CHECK((outcome.status == 0 || (outcome.status == 3 && !outcome.err.empty())));
    return outcome.status;
  }

  /// For faults that may come between two renames, when each file is whole but only one is new.
  bool may_be_mixed = false;

 private:
  [[nodiscard]] Outcome run(const std::string& settings) const {
    for (const std::string& name : names_) shell_.write(name, "old");
    return shell_.run(settings + " " + command_);
  }

  Shell shell_;
  std::vector<std::string> names_;
  std::string command_;
  int count_ = 0;
  std::vector<std::string> whole_;
};

TEST_CASE("a full disk at any write, a failed close or a signal leaves the old files",
          "[dynamic]") {
  if (kSanitized) return;
  for (const std::string format : kFormats) {
    INFO(format);
    // Either way, most files pass the 64 KiB that are written at once.
    const bool is_wordy = format == "csv" || format == "glb" || format == "obj";
    for (const char* calls : {"write", "close"}) {
      const FaultyBake bake(format, calls, is_wordy ? "" : "--size 200x180");
      REQUIRE(bake.count() >= 2);
      for (int call = 1; call <= bake.count(); ++call) CHECK(bake.check_fault_at(call) == 3);
      for (const int signal : {calls[0] == 'w' ? SIGINT : SIGTERM, SIGKILL}) {
        CHECK(bake.check_fault_at(bake.count(), signal) == 128 + signal);
      }
    }
  }
}

TEST_CASE("a failed rename leaves whole files", "[dynamic]") {
  if (kSanitized) return;
  FaultyBake bake("png", "rename");
  CHECK(bake.check_fault_at(1) == 3);
  bake.may_be_mixed = true;
  CHECK(bake.check_fault_at(2) == 3);
  CHECK(bake.check_fault_at(2, SIGTERM) == 128 + SIGTERM);
}

TEST_CASE("a failed allocation exits 3 and leaves whole files", "[dynamic]") {
  if (kSanitized) return;
  for (const std::string format : kFormats) {
    // Only the last allocations are the writers'. These three formats call on libraries.
    const bool library = format == "png" || format == "exr" || format == "tif";
    FaultyBake bake(format, "malloc", library ? "--compress small" : "");
    bake.may_be_mixed = true;
    int failed = 0;
    for (int back = 0; back < (format == "png" ? bake.count() : 200); back += back >= 200 ? 151
                                                                              : library   ? 7
                                                                                          : 41) {
      failed += bake.check_fault_at(bake.count() - back) == 3 ? 1 : 0;
    }
    CHECK(failed > 0);
  }
}

TEST_CASE("a closed pipe, a full device and a read-only folder exit 3", "[posix]") {
  const Shell shell;
  const auto check_fails = [&](const std::string& script, const char* cause) {
    const Outcome outcome = shell.run(script);
    INFO(script);
    CHECK(outcome.status == 3);
    CHECK_THAT(outcome.err, has(cause));
  };
  const std::string bake = "texkiln bake -e 'abs(perlin())' --size 16 ";
  for (const char* format : kFormats) {
    check_fails(fmt::format("exec 3> >(:); wait $!; {} -o - --format {} >&3", bake, format),
                "Broken pipe");
    check_fails(fmt::format("{} -o - --format {} >/dev/full", bake, format), "No space left");
  }
  check_fails("echo 1 | texkiln sample -e x >/dev/full", "No space left");

  // Root ignores permissions until it gives up the capability to.
  shell.write("kept/a.png", "old");
  check_fails("chmod a-w kept; ((EUID)) || as='setpriv --bounding-set=-dac_override'; $as " + bake +
                  "-o kept/a.png; status=$?; chmod u+w kept; exit $status",
              "Permission denied");
  CHECK(shell.read("kept/a.png") == "old");
  CHECK(shell.files() == std::vector<std::string>{"kept/a.png"});
}

TEST_CASE("a pipe or a link is written through, not replaced", "[posix]") {
  CHECK(Shell()
            .run("set -e; bake='texkiln bake -e u --size 4 --format exr -o'; $bake a\n"
                 "mkfifo pipe; timeout 60 cat pipe >b & $bake pipe; wait; test -p pipe; cmp a b\n"
                 "ln -s c link; $bake link; test -L link; cmp a c")
            .status == 0);
}

TEST_CASE("outputs stay in their folder, and never replace an input") {
  const Shell shell;
  shell.write("...kiln", "u");
  CHECK(shell.run("texkiln bake ...kiln --size 4 -o 'out/{preset}/a.png'").status == 0);
  CHECK(shell.run("texkiln bake -e 'out \"../a\" = u' -o out/").status == 2);
  CHECK(shell.files() == std::vector<std::string>{"...kiln", "out/...kiln/a.png"});

  const std::string preset = "use \"lib.kiln\"; image(\"in.csv\")";
  shell.write("p.kiln", preset);
  shell.write("lib.kiln", "# A library");
  shell.write("in.csv", "1,2\n");
  CHECK(shell.run("ln in.csv hard.csv && ln -s in.csv soft.csv").status == 0);
  for (const std::string words :
       {"p.kiln -o in.csv", "p.kiln -o hard.csv", "p.kiln -o soft.csv", "p.kiln -o new/../in.csv",
        "p.kiln -o lib.kiln", "p.kiln -o p.kiln", "- -o p.kiln <p.kiln"}) {
    // Wine cannot identify a file that bash opened. tests/archives has cmd open it.
    if (tests_windows() && words.starts_with("- ")) continue;
    const Outcome outcome = shell.run("texkiln bake --size 4 --format csv " + words);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has("is an input"));
  }
  CHECK(shell.read("p.kiln") == preset);
  CHECK(shell.read("in.csv") == "1,2\n");
}

}  // namespace
}  // namespace texkiln::test
