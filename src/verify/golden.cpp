#include "verify/golden.h"

#include <deque>
#include <system_error>

#include "base/make_error.h"
#include "base/path_in.h"
#include "export/bake_files.h"
#include "export/side_file.h"
#include "formats/packer.h"
#include "platform/temporary_file.h"
#include "verify/golden_points.h"

namespace texkiln {
namespace {

namespace fs = std::filesystem;

/// A freshly baked file, until it has been compared.
class Candidate {
 public:
  explicit Candidate(const PlannedFile& planned) : planned_(planned) {
    const fs::path folder = temporary_folder();
    // The readers know some formats only by their extension.
    std::error_code error = file_.open(folder, 0600, planned.spec.format->extension);
    if (!error) error = file_.close();
    if (error) {
      throw resource_error("cannot bake into `{}`: {}; set TMPDIR to another folder",
                           folder.string(), error.message());
    }
  }

  [[nodiscard]] fs::path path() const { return file_.name(); }

  [[nodiscard]] CaseResult compare(const GoldenJob& job) const {
    if (planned_.holds_points) return compare_points(planned_.path, path());
    const ImageSpec& spec = planned_.spec;
    const RawShape shape{spec.width, spec.height, spec.depth, Packer(spec).channels(),
                         spec.encoding.bits()};
    CompareOptions options{job.tolerance};
    if (!job.diff_folder.empty()) options.heat_map = heat_map_path(job.diff_folder, planned_.path);
    const std::string name = planned_.path.filename().string();
    const std::unique_ptr<RowSource> baked = open_image(path(), {shape});
    try {
      Comparison found = compare_file_with_rows(planned_.path, {"the bake", *baked}, options);
      found.b.is_file = false;
      CaseResult result = case_of(name, found);
      if (found.verdict == Verdict::missing_file) result.message += "; --update writes it";
      return result;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::bad_input) throw;
      return case_of(name, error);  // One damaged golden file need not hide the others' results.
    }
  }

 private:
  PlannedFile planned_;
  TemporaryFile file_;
};

}  // namespace

std::string golden_pattern(const fs::path& folder) {
  std::string pattern;
  for (const char c : path_in(folder, "").string()) pattern.append(c == '{' || c == '}' ? 2 : 1, c);
  return pattern;
}

std::vector<fs::path> golden_paths(Source& source, const ExportJob& job) {
  const FilePlan plan(source, job);
  const Format& format = *plan.all_outputs()[0].spec.format;
  if (format.has(Format::mesh)) {
    throw bad_input("--golden compares images, and {} is a mesh; check its height, or use --lock",
                    format.name);
  }
  if (plan.files(0, plan.tiles()[0])[0].spec.is_cube) {
    throw bad_input("--golden compares a cube face by face, so not as {}; use png, or --lock",
                    format.name);
  }
  return planned_paths(plan, Shards::all);
}

fs::path heat_map_path(const fs::path& diff_folder, const fs::path& golden) {
  return path_in(diff_folder, golden.filename().string() + ".diff.png");
}

std::vector<std::string> check_golden(Source& source, const GoldenJob& job,
                                      std::vector<CaseResult>& cases) {
  std::vector<std::string> warnings;
  const FilePlan plan(source, job);
  for (const std::uint64_t seed : plan.seeds()) {
    GoldenJob one_seed = job;
    if (job.files.seeds) one_seed.files.seeds = {seed, seed};
    if (!job.files.tiles) one_seed.files.shard.reset();
    std::deque<Candidate> candidates;
    const Destination destination{
        .divert = [&](const PlannedFile& file) { return candidates.emplace_back(file).path(); },
        .committed =
            [&] {
              for (; !candidates.empty(); candidates.pop_front()) {
                cases.push_back(candidates.front().compare(job));
              }
            }};
    try {
      const Report report = bake_files(source, one_seed, destination);
      warnings.insert(warnings.end(), report.warnings.begin(), report.warnings.end());
    } catch (const Error& error) {
      CaseResult result = case_of(fmt::format("{} at seed {}", source.name(), seed), error);
      if (result.status != ErrorKind::check_failed) throw;
      cases.push_back(std::move(result));
    }
  }
  return warnings;
}

std::vector<std::string> update_golden(Source& source, const GoldenJob& job,
                                       std::vector<CaseResult>& cases) {
  const Report report = bake_files(source, job, {.all_at_once = true});
  for (const FileReport& file : report.files) {
    cases.push_back({.name = file.path.filename().string(), .message = "written"});
  }
  return report.warnings;
}

}  // namespace texkiln
