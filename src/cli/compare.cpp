// texkiln compare
#include "base/make_error.h"
#include "base/suggest.h"
#include "cli/case_report.h"
#include "cli/shape_flags.h"
#include "export/side_file.h"

namespace texkiln {
namespace {

int run_compare(const CommandLine& line) {
  const std::vector<std::filesystem::path> inputs(line.operands.begin(), line.operands.end());
  const CompareOptions options{read_tolerance(line), line.text("--diff")};
  const RawShape shape = read_shape(line);
  CaseReport report(line);
  report.suite = "compare";
  report.protect(inputs, "an input");
  if (line.has("--diff")) {
    if (lower_case(options.heat_map.extension().string()) != ".png") {
      throw line.bad_value("--diff", "the name of a .png file");
    }
    refuse_clash("--diff", options.heat_map, inputs, "an input");
    report.protect({options.heat_map}, "the heat map");
    remove_stale_file(options.heat_map);
  }
  return report.run([&](std::vector<CaseResult>& cases) {
    const Comparison found = compare_files(inputs[0], inputs[1], options, shape);
    cases.push_back(case_of(fmt::format("{} and {}", line.operands[0], line.operands[1]), found));
    // As with cmp and diff, a mistyped name is not taken for a difference.
    if (found.verdict == Verdict::missing_file) cases.back().status = ErrorKind::bad_input;
  });
}

}  // namespace

Command compare_command() {
  return {"compare",
          "Compares the pixels of two images, in any formats.",
          "A B [FLAG...]",
          2,
          2,
          {comparison_flags({{"--diff", "FILE",
                              "A .png heat map of the pixels that differ; removed if none do."},
                             {"--quiet", "", "Shows only failures.", {}, "-q"}}),
           shape_flags()},
          {"texkiln compare old.png new.png --tolerance 1 --diff diff.png",
           "texkiln compare old.r16 new.r16 --size 1025x513"},
          run_compare};
}

}  // namespace texkiln
