// texkiln inspect
#include "cli/print.h"
#include "cli/shape_flags.h"
#include "verify/inspect/inspect_report.h"

namespace texkiln {
namespace {

int run_inspect(const CommandLine& line) {
  const std::vector<std::filesystem::path> paths(line.operands.begin(), line.operands.end());
  const Inspection inspection = inspect_files(paths, read_shape(line));
  print_data(line.has("--json") ? json_report(inspection) : describe(inspection));
  if (!line.has("--strict") || inspection.clean()) return 0;
  throw Error(ErrorKind::check_failed, "error: something is wrong, and --strict was given");
}

}  // namespace

Command inspect_command() {
  const FlagGroup own{
      "Report",
      {{"--json", "", "The same, as JSON."},
       {"--strict", "",
        "Exits 1 if anything is wrong, or tiles have a crack. Seams do not count."}}};
  return {"inspect",
          "Shows the size, range, levels and seams of images, and what is wrong with them.",
          "FILE... [FLAG...]",
          1,
          SIZE_MAX,
          {own, shape_flags()},
          {"texkiln inspect height.png", "texkiln inspect tiles/*.r16 --size 513 --strict"},
          run_inspect};
}

}  // namespace texkiln
