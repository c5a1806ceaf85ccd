// texkiln bake
#include "base/make_error.h"
#include "cli/notes.h"
#include "cli/print.h"
#include "cli/progress_bar.h"
#include "cli/shared_flags.h"
#include "export/bake_files.h"
#include "export/depfile.h"
#include "export/side_file.h"
#include "export/targets/import_settings.h"
#include "export/targets/target.h"
#include "platform/output_file.h"
#include "verify/report_json.h"

namespace texkiln {
namespace {

Json to_json(const FileReport& file) {
  Json json = {{"path", file.path.string()},
               {"name", file.name},
               {"type", name_of(file.type)},
               {"format", file.format},
               {"width", file.width},
               {"height", file.height},
               {"depth", file.depth},
               {"channels", file.channels},
               {"bits", file.bits},
               {"encoding", file.encoding.empty() ? Json() : Json(file.encoding)},
               {"seed", std::to_string(file.seed)},  // As text, since readers round past 2^53.
               {"tile", file.tile ? Json(*file.tile) : Json()},
               {"range", file.range ? Json(*file.range) : Json()},
               {"skipped", file.skipped}};
  json.update(fields_or_nulls(!file.skipped,
                              {{"bytes", file.bytes},
                               {"min", file.min},
                               {"max", file.max},
                               {"mean", file.mean},
                               {"clipped", file.clipped},
                               {"triangles", file.triangles != 0 ? Json(file.triangles) : Json()},
                               {"points", file.points ? Json(*file.points) : Json()},
                               {"pixel_hash", file.pixel_hash}}));
  return json;
}

Json to_json(const Source& source, const Report& report) {
  Json files = Json::array();
  for (const FileReport& file : report.files) files.push_back(to_json(file));
  Json inputs = Json::array();
  for (const std::filesystem::path& path : report.inputs) inputs.push_back(path.string());
  return {{"preset", source.name()},     {"threads", report.threads}, {"block", report.block},
          {"simd", report.simd},         {"inputs", inputs},          {"files", files},
          {"warnings", report.warnings}, {"notes", report.notes},     {"engine", nullptr}};
}

Json to_json(ExportTarget target, const Report& report, const std::vector<std::string>& notes) {
  Json seeds = Json::array();
  for (const auto& [seed, settings] : report.import_settings) {
    Json json = {{"seed", std::to_string(seed)}};
    for (const ImportSetting& setting : settings) {
      std::visit([&](const auto& value) { json[setting.key] = value; }, setting.value);
    }
    seeds.push_back(std::move(json));
  }
  return {{"name", name_of(target)}, {"import", seeds}, {"notes", notes}};
}

/// Written, but not committed, before the bake, so that a path at fault is found at once.
std::unique_ptr<OutputFile> prepare_depfile(const std::filesystem::path& path, const FilePlan& plan,
                                            const Source& source) {
  const std::vector<std::filesystem::path> targets = planned_paths(plan);
  refuse_clash("--depfile", path, source.inputs(), "an input");
  refuse_clash("--depfile", path, targets, "an output");
  auto file = std::make_unique<OutputFile>(path, Delivery::on_commit);
  file->write(depfile_text(targets, source.inputs()));
  return file;
}

/// Without these, the heights could not be had back from the integers.
void print_measured_ranges(const Report& report) {
  std::optional<std::uint64_t> seed;
  for (const FileReport& file : report.files) {
    if (file.name != report.files[0].name || !file.range || file.seed == seed) continue;
    seed = file.seed;
    print_message(fmt::format("note: at seed {}, `{}` is stored with --range {}..{}", file.seed,
                              file.name, (*file.range)[0], (*file.range)[1]));
  }
}

int run_bake(const CommandLine& line) {
  if (!line.has("--output"))
    throw bad_input("`bake` needs -o PATH: a file, a pattern or a folder/");
  const RunOptions run = read_run_options(line);
  FileOptions files = read_file_options(line);
  files.statistics = line.has("--json");
  if (line.has("--json") && (files.path == "-" || line.text("--depfile") == "-")) {
    throw bad_input("--json and {} - cannot both use standard output",
                    files.path == "-" ? "-o" : "--depfile");
  }
  if (files.path == "-" && line.has("--depfile")) {
    throw bad_input("--depfile names the files that are written, so it cannot go with -o -");
  }
  const std::unique_ptr<Source> source = read_source(line);
  ExportJob job = make_export_job(*source, files, run);
  Notes notes(line);
  notes.listen_to(job);
  std::unique_ptr<OutputFile> depfile;
  if (line.has("--depfile")) {
    const FilePlan plan(*source, job);
    depfile = prepare_depfile(line.text("--depfile"), plan, *source);
    if (const std::optional<std::string> note = depfile_note(source->inputs())) notes.add(*note);
  }

  ProgressBar bar(job.run, line.has("--quiet"));
  Report report = bake_files(*source, job);
  bar.clear();
  if (depfile) depfile->commit();
  print_messages(report.warnings);
  if (files.auto_range && !line.has("--quiet")) print_measured_ranges(report);

  if (job.target) {
    std::string note = add_import_settings(*job.target, source->graph(), job.run, report);
    if (!note.empty()) job.target_notes.push_back(std::move(note));
    if (!line.has("--quiet") && !report.import_settings.empty()) {
      print_message(describe(*job.target, report.import_settings));
    }
  }
  if (!line.has("--json")) return 0;
  report.notes = notes.all();
  Json json = to_json(*source, report);
  if (job.target) json["engine"] = to_json(*job.target, report, job.target_notes);
  print_data(json_text(json));
  return 0;
}

}  // namespace

Command bake_command() {
  const FlagGroup output{
      "Output",
      {{"--output",
        "PATH",
        "A file; a folder ending in /; a pattern with {preset}, {name}, {seed}, {x}, {y}, {z}, "
        "{face} and {mip}; or - with --format.",
        {},
        "-o"},
       {"--skip-existing", "", "Leaves out each tile and seed whose files are all there."},
       {"--depfile", "FILE", "Lists the presets and images that were read, for Make or Ninja."},
       {"--strict", "", "A warning exits 1 and writes nothing."},
       {"--json", "", "Reports each file's size, range, statistics and pixel hash."}}};
  return {"bake",
          "Bakes a preset's outputs to files.",
          "SOURCE -o PATH [FLAG...]",
          0,
          1,
          {source_flags(), output, target_flags(), canvas_flags(), storage_flags(), batch_flags(),
           run_flags()},
          {"texkiln bake terrain --size 4096 -o out/",
           "texkiln bake marble --set veins=5 --seed 7 -o out/",
           "texkiln bake -e 'ridged(simplex(freq=3)) |> warp(by=perlin(), amount=0.1)' -o h.exr",
           "texkiln bake terrain --for unreal --size 2017 -o ue/",
           "texkiln bake terrain --size 1025 --tiles 2x2 -o 'tiles/{name}_{x}_{y}.png'"},
          run_bake,
          true};
}

}  // namespace texkiln
