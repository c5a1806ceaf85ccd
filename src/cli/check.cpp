// texkiln check
#include "base/make_error.h"
#include "base/wording.h"
#include "cli/case_report.h"
#include "cli/notes.h"
#include "cli/print.h"
#include "cli/progress_bar.h"
#include "cli/shared_flags.h"
#include "export/side_file.h"
#include "export/targets/target.h"
#include "formats/read/load_image.h"
#include "formats/read/load_mesh.h"
#include "verify/golden.h"
#include "verify/golden_notes.h"
#include "verify/lock/lock_compare.h"
#include "verify/lock/lock_hashes.h"

namespace texkiln {
namespace {

namespace fs = std::filesystem;
using Cases = std::vector<CaseResult>;

void refuse_misuse(const CommandLine& line) {
  if (line.has("--golden") == line.has("--lock")) {
    throw bad_input("`check` needs either --golden DIR or --lock FILE");
  }
  if (std::error_code ignored;
      line.text("--lock") == "-" || fs::is_directory(line.text("--lock"), ignored)) {
    throw line.bad_value("--lock", "the name of a file");
  }
  if (line.text("--golden") == "-") throw line.bad_value("--golden", "the name of a folder");
  const auto real_folder = [&](std::string_view flag) { return resolved(line.text(flag)) / ""; };
  if (line.has("--diff") && line.has("--golden") &&
      real_folder("--diff") == real_folder("--golden")) {
    throw bad_input("--diff needs another folder than --golden");
  }
  for (const std::string_view flag : {"--tolerance", "--diff", "--only", "--shard", "--seeds"}) {
    if (line.has("--lock") && line.has(flag)) {
      throw bad_input("{} needs --golden, since a lock has only hashes of one whole canvas", flag);
    }
  }
}

/// Its files are protected even if it is at fault.
void load(const CommandLine& line, Source& source, CaseReport& report) {
  try {
    read_source(line, source);
    report.suite = source.name();
    source.graph();
  } catch (const Error&) {
    report.protect(source.inputs(), "an input");
    throw;
  }
  report.protect(source.inputs(), "an input");
}

/// Returns the bake's warnings.
std::vector<std::string> run_golden(const CommandLine& line, Source& source, const GoldenJob& job,
                                    CaseReport& report, Cases& cases) {
  const std::vector<fs::path> goldens = golden_paths(source, job);
  report.protect(goldens, "a golden file");
  for (const std::string& note : golden_notes(source, job, line.text("--golden")))
    job.run.note(note);
  if (!job.diff_folder.empty()) {
    for (const fs::path& golden : goldens) {
      const fs::path heat_map = heat_map_path(job.diff_folder, golden);
      refuse_clash("--diff", heat_map, source.inputs(), "an input");
      report.protect({heat_map}, "a heat map");
      remove_stale_file(heat_map);
    }
  }
  return line.has("--update") ? update_golden(source, job, cases)
                              : check_golden(source, job, cases);
}

void run_lock(const CommandLine& line, Source& source, const GoldenJob& job, Cases& cases) {
  const fs::path path = line.text("--lock");
  const std::string name = path.filename();
  refuse_clash("--lock", path, source.inputs(), "an input");
  print_messages(source.graph().warnings);
  const auto bake = [&] { return make_lock(source, job); };
  if (line.has("--update")) {
    write_lock(path, bake());
    cases.push_back({.name = name, .message = "written"});
    return;
  }
  if (is_missing(path)) {
    cases.push_back({name, std::string(name_of(Verdict::missing_file)),
                     fmt::format("missing file: `{}` does not exist; --update writes it",
                                 printable(path.string()))});
    return;
  }
  const Lock locked = read_lock(path);
  cases.push_back(compare_canvases(locked.canvas, lock_canvas(source.graph().canvas, job.run)));
  if (!cases.back().failure.empty()) return;
  const Lock now = bake();
  if (lacks_mesh_normals(locked.entries, now.entries)) {
    job.run.note(
        "note: this lock does not hold the normals on the mesh's border; --update adds them");
  }
  for (CaseResult& result : compare_entries(locked.entries, now.entries)) {
    cases.push_back(std::move(result));
  }
}

int run_check(const CommandLine& line) {
  refuse_misuse(line);
  GoldenJob job;
  job.files = read_file_options(line);
  job.run = read_run_options(line);
  job.tolerance = read_tolerance(line);
  job.diff_folder = line.text("--diff");
  job.files.path =
      line.has("--golden") ? golden_pattern(line.text("--golden")) : std::string(kNoFolder);
  CaseReport report(line);
  report.suite = "check";
  if (line.has("--lock")) report.protect({line.text("--lock")}, "the lock file");

  return report.run([&](Cases& cases) {
    Source source(load_image, load_mesh);
    load(line, source, report);
    static_cast<ExportJob&>(job) = make_export_job(source, job.files, job.run);
    report.notes.listen_to(job);
    report.notes.add_all(source.graph().notes);
    ProgressBar bar(job.run, line.has("--quiet"));
    if (line.has("--lock")) return run_lock(line, source, job, cases);
    const std::vector<std::string> warnings = run_golden(line, source, job, report, cases);
    bar.clear();
    print_messages(warnings);
  });
}

}  // namespace

Command check_command() {
  const FlagGroup own = comparison_flags(
      {{"--golden", "DIR", "The files to compare with, named as by bake -o DIR/."},
       {"--lock", "FILE", "In place of --golden: hashes of each output and named definition."},
       {"--update", "", "Accepts this bake, and writes the golden files or the lock."},
       {"--diff", "DIR", "Gets a heat map for each file that differs, and loses older ones."}});
  return {"check",
          "Bakes a preset and compares it with golden files or a lock file.",
          "SOURCE --golden DIR|--lock FILE [FLAG...]",
          0,
          1,
          {source_flags(), own, target_flags(), canvas_flags(), storage_flags(), batch_flags(),
           run_flags()},
          {"texkiln check terrain --size 257 --golden golden/ --update",
           "texkiln check terrain --size 257 --golden golden/ --diff diffs/ --junit report.xml",
           "texkiln check terrain --size 257 --lock terrain.lock --update"},
          run_check,
          true};
}

}  // namespace texkiln
