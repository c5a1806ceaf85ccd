// texkiln preview
#include "tools/preview/preview.h"

#include <algorithm>
#include <new>

#include "api/bake_files.h"
#include "base/error.h"
#include "cli/progress_bar.h"
#include "cli/shared_flags.h"
#include "cli/terminal.h"
#include "formats/read/load_image.h"
#include "tools/preview/watch.h"

namespace texkiln {
namespace {

using preview::kViewNames;

/// All that the flags say, apart from the source.
struct Job {
  preview::Request request;
  std::filesystem::path path;
  Format format = Format::png;
};

Job read_job(const CommandLine& line) {
  if (!line.has("--output")) throw bad_input("`preview` needs -o FILE, such as -o preview.png");
  const FileOptions files = read_file_options(line);
  Job job{
      {.outputs = files.outputs, .choose_size = !line.has("--size"), .run = read_run_options(line)},
      files.path};

  if (job.path.has_extension()) job.format = format_from_path(job.path);
  constexpr std::array kViewable{Format::png, Format::jpeg, Format::tga, Format::bmp, Format::tiff};
  if (std::count(kViewable.begin(), kViewable.end(), job.format) == 0 ||
      (job.path != "-" && !job.path.has_extension())) {
    throw bad_input("a preview is a .png, .jpg, .tga, .bmp or .tif file, not {}", files.path);
  }
  if (line.has("--view")) {
    const auto* const name = std::find(kViewNames.begin(), kViewNames.end(), line.text("--view"));
    job.request.view = static_cast<preview::View>(name - kViewNames.begin());
  }
  if (line.all("--vary").size() + (files.seeds ? 1 : 0) > 1) {
    throw bad_input("a contact sheet varies one thing: give --seeds, or --vary once");
  }
  if (files.seeds) job.request.variants = preview::vary_seed((*files.seeds)[0], (*files.seeds)[1]);
  return job;
}

void draw_once(const CommandLine& line, Job job, Source& source) {
  read_source(line, source);
  const Graph& graph = source.graph();
  for (const std::string& warning : graph.warnings) print_message(warning);
  refuse_to_overwrite(job.path, source.inputs());
  if (line.has("--vary")) job.request.variants = preview::vary_param(graph, line.text("--vary"));

  const EngineOptions engine = engine_options(job.request.run);
  ProgressBar bar(job.request.run, line.has("--quiet"));
  const Image picture = preview::draw(source, job.request);
  bar.clear();
  refuse_to_overwrite(job.path, source.inputs());  // A varied param may have named more images.
  write_image(picture, {.format = job.format}, job.path, engine);
}

/// Only a signal ends it, or a failure that no edit could mend.
[[noreturn]] void draw_on_every_save(const CommandLine& line, const Job& job) {
  if (job.path == "-" || line.operands == std::vector<std::string>{"-"}) {
    throw bad_input("--watch works on files, not on standard input or output");
  }
  preview::Watch watch;
  while (true) {
    {
      Source source(load_image);
      try {
        draw_once(line, job, source);
        if (!line.has("--quiet")) print_message(fmt::format("drew {}", job.path.string()));
      } catch (const Error& error) {
        if (source.inputs().empty()) throw;
        print_message(error.what());
      } catch (const std::bad_alloc&) {
        print_message("error: out of memory");
      }
      if (source.inputs().empty()) {
        throw bad_input("there is no file to watch; give --watch a .kiln file");
      }
      watch.set_files(source.inputs());
    }
    watch.wait();
  }
}

int run_preview(const CommandLine& line) {
  const Job job = read_job(line);
  if (line.has("--watch")) draw_on_every_save(line, job);
  Source source(load_image);
  draw_once(line, job, source);
  return 0;
}

}  // namespace

Command preview_command() {
  const FlagGroup picture{
      "Picture",
      {{"--output", "FILE", "A .png, .jpg, .tga, .bmp or .tif file, or - for a PNG.", {}, "-o"},
       {"--view",
        "VIEW",
        "relief (a terrain from above), material (a sphere and a plane), sphere, plane, repeat "
        "(2x2), curve or flat (unlit). Default auto: by the outputs.",
        {kViewNames.begin(), kViewNames.end()}},
       {"--out", "NAME", "Shows only this output. It may be repeated."},
       {"--seeds", "A..B", "A contact sheet of these seeds."},
       {"--vary", "NAME[=VALUES]",
        "A contact sheet of one param, over A,B,C or LO..HI, or else over all that it allows."},
       {"--watch", "", "Draws again whenever a file that was read is saved, until interrupted."}}};
  return {"preview",
          "Draws a lit picture of a preset, to judge it by.",
          "SOURCE -o FILE [FLAG...]",
          0,
          1,
          {source_flags(), picture, canvas_flags(), run_flags()},
          {"texkiln preview terrain -o terrain.png",
           "texkiln preview marble --view repeat -o marble.png",
           "texkiln preview terrain --seeds 1..6 -o seeds.png",
           "texkiln preview -e 'param n = 1; fbm(perlin(), octaves=n)' --vary n=1..6 -o sheet.png"},
          run_preview,
          true};
}

}  // namespace texkiln
