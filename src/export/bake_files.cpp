#include "export/bake_files.h"

#include <algorithm>
#include <deque>

#include "bake/stage_cache.h"
#include "base/wording.h"
#include "engine/sinks.h"
#include "export/add_note.h"
#include "export/image_pass.h"
#include "export/pixel_hash.h"
#include "export/warnings.h"
#include "nodes/surface.h"
#include "platform/memory.h"
#include "raster/mipmap.h"

namespace texkiln {
namespace {

/// The sinks of one file in one pass.
struct FileSinks {
  std::unique_ptr<BandSink> writer;
  std::unique_ptr<SummarySink> summary;
  std::unique_ptr<PixelHashSink> hash;
};

class FileBake {
 public:
  FileBake(Source& source, const ExportJob& job, const Destination& destination)
      : source_(source),
        files_(job.files),
        run_(job.run),
        destination_(destination),
        options_(engine_options_with_cache(job.run, source.kept_stages())),
        plan_(source, job) {
    options_.note = [this](std::string_view text) { note(text); };
    for (const std::string& sentence : job.target_notes) note("note: " + sentence);
    // Progress within a pass becomes progress through all of them.
    if (run_.progress) {
      options_.progress = [this](std::string_view stage, double done) {
        run_.progress(stage, stage.empty() ? (passes_done_ + done) / pass_count_ : done);
      };
    }
  }

  Report run() {
    report_.inputs = source_.inputs();
    report_.threads = options_.threads;
    report_.block = options_.block;
    report_.simd = name_of(options_.simd);
    const auto in_shard = [](const Tile& tile) { return tile.in_shard; };
    pass_count_ = static_cast<double>(
        plan_.seeds().size() * std::count_if(plan_.tiles().begin(), plan_.tiles().end(), in_shard) *
        (files_.mips ? 1 : plan_.passes(0, plan_.tiles()[0]).size()));

    // Where a later failure must leave nothing written, every file waits for the end.
    holds_all_ = destination_.all_at_once || files_.strict ||
                 (plan_.seeds().size() > 1 && !source_.graph().assertions.empty());
    for (const std::string& warning : source_.graph().warnings) warn(warning);
    for (const std::string& text : source_.graph().notes) note(text);
    if (pass_count_ == 0) {
      note(fmt::format(
          "note: shard {}/{} has none of the {}, so it bakes nothing; use fewer shards",
          (*files_.shard)[0], (*files_.shard)[1], counted(std::ssize(plan_.tiles()), "tile")));
    }
    with_threads_ready(pass_count_ > 1 || files_.mips ? options_.threads : 1, [&] {
      for (const std::uint64_t seed : plan_.seeds()) bake_seed(seed);
    });
    commit();
    return std::move(report_);
  }

 private:
  void bake_seed(std::uint64_t seed) {
    std::optional<Baker> baker;
    std::vector<PassOutput> outputs;
    std::optional<std::array<double, 2>> range;
    for (const Tile& tile : plan_.tiles()) {
      if (!tile.in_shard) continue;
      std::vector<PlannedPass> passes = plan_.passes(seed, tile);
      if (files_.skip_existing && skip(passes, seed, tile)) continue;
      if (!baker) {
        baker.emplace(source_.graph(), options_,
                      LoweringOptions{.seed = seed, .samples = run_.samples});
        outputs = lower_outputs(plan_, *baker);
        if (seed == plan_.seeds().front()) warn(snapping_warning(*baker));
        // What cannot be baked at all is refused before any stage is computed.
        baker->engine().admit(
            narrow_pass(baker->pass(outputs, tile.window), passes[0], plan_.columns()));
        baker->check_assertions();
        if (files_.auto_range && !passes[0].files[0].spec.encoding.is_float()) {
          range = baker->whole_range(outputs[0]);
          if ((*range)[0] == (*range)[1]) (*range)[1] += std::max(1.0, std::abs((*range)[1]));
        }
      }
      for (PlannedPass& pass : passes) {
        if (range)
          std::tie(pass.files[0].spec.low, pass.files[0].spec.high) =
              std::pair((*range)[0], (*range)[1]);
      }
      bake_tile(*baker, baker->pass(outputs, tile.window), passes, tile);
    }
  }

  /// A tile is skipped only if all its files are there.
  bool skip(const std::vector<PlannedPass>& passes, std::uint64_t seed, const Tile& tile) {
    std::vector<FileReport> found;
    for (const PlannedPass& pass : passes) {
      for (const PlannedFile& file : pass.files) {
        std::error_code ignored;
        if (file.path == "-" || !std::filesystem::is_regular_file(file.path, ignored)) return false;
        if (file.spec.mip_level > 0) continue;
        found.push_back(describe(file, seed, tile));
        found.back().skipped = true;
        if (files_.auto_range && file.output == 0) found.back().range.reset();
      }
    }
    report_.files.insert(report_.files.end(), found.begin(), found.end());
    pass_count_ -= files_.mips ? 1 : static_cast<double>(passes.size());
    return true;
  }

  void bake_tile(Baker& baker, const Pass& whole, const std::vector<PlannedPass>& passes,
                 const Tile& tile) {
    const std::size_t first_file = report_.files.size();
    const auto write = [&](Engine& engine, const Pass& from, const PlannedPass& planned) {
      write_pass(engine, narrow_pass(from, planned, plan_.columns()), planned, baker.seed(), tile);
    };
    if (files_.mips) {
      write_mips(baker, whole, passes, write);
    } else {
      for (const PlannedPass& planned : passes) {
        write(baker.engine(), whole, planned);
        ++passes_done_;
      }
    }

    for (std::size_t i = first_file; i < report_.files.size(); ++i) {
      warn(clipping_warning(report_.files[i]));
      // Later slices and levels may well be flat.
      const std::size_t output = i - first_file;
      if (output < whole.outputs.size() && (!passes[0].slice || whole.slices == 1)) {
        warn(flatness_warning(report_.files[i], baker));
      }
    }
    if (!holds_all_) commit();
  }

  /// A chain needs each level whole, to make the next.
  template <class Write>
  void write_mips(Baker& baker, const Pass& whole, const std::vector<PlannedPass>& passes,
                  Write write) {
    const Canvas& canvas = baker.graph().canvas;
    require_memory(mip_chain_bytes(whole), "a mip chain of this size");
    std::vector<const Graph::Output*> outputs;
    for (const PlannedOutput& planned : plan_.outputs()) outputs.push_back(planned.output);
    std::vector<Image> images = baker.bake(outputs, whole.window);
    ++passes_done_;
    const std::array wrap = {canvas.wrap[0] && whole.window.width == canvas.width,
                             canvas.wrap[1] && whole.window.height == canvas.height,
                             canvas.wrap[2]};
    Engine engine({options_.threads, options_.block, options_.simd});
    int level = 0;
    for (const PlannedPass& planned : passes) {
      Program program({});
      std::optional<Pass> from;
      for (Image& image : images) {
        if (planned.mip > level) image = next_mip(image, wrap, options_.threads);
        Pass one = pass_over_image(image, program);
        if (from) from->outputs.push_back(one.outputs[0]);
        if (!from) from = std::move(one);
      }
      level = planned.mip;
      if (level == 0) from->baked_by = &whole;
      write(engine, *from, planned);
    }
  }

  void write_pass(Engine& engine, Pass pass, const PlannedPass& planned, std::uint64_t seed,
                  const Tile& tile) {
    std::vector<FileSinks> sinks(planned.files.size());
    for (std::size_t i = 0; files_.statistics && i < sinks.size(); ++i) {
      const ImageSpec& spec = planned.files[i].spec;
      sinks[i].summary = std::make_unique<SummarySink>(spec.width, spec.channels, false);
      sinks[i].hash = std::make_unique<PixelHashSink>(spec);
      for (BandSink* sink :
           std::initializer_list<BandSink*>{sinks[i].summary.get(), sinks[i].hash.get()}) {
        PassOutput copy = pass.outputs[i];
        copy.layout = sink->layout();
        copy.sink = sink;
        pass.outputs.push_back(std::move(copy));
      }
    }
    // Opening first finds a path that cannot be written before the stages take their time.
    std::vector<std::size_t> places;
    places.reserve(planned.files.size());
    for (const PlannedFile& file : planned.files) places.push_back(open(file, seed, tile));
    const Schedule schedule = engine.prepare(pass);
    if (planned.mip == 0) report_.block = schedule.block;
    for (std::size_t i = 0; i < sinks.size(); ++i) {
      sinks[i].writer = make_writer(planned.files[i].spec, *waiting_[places[i]].file);
      pass.outputs[i].sink = sinks[i].writer.get();
    }

    const std::vector<OutputSummary> summaries = engine.run(pass, schedule);
    for (std::size_t i = 0; i < sinks.size(); ++i) {
      const ImageSpec& spec = planned.files[i].spec;
      OutputFile& file = *waiting_[places[i]].file;
      FileReport& report = report_.files[waiting_[places[i]].report];
      sinks[i].writer->finish();
      report.bytes = file.size();
      if (spec.mip_level + 1 == spec.mip_levels) file.close();
      if (spec.mip_level == 0) measure(report, summaries[i], sinks[i]);
    }
  }

  /// The file's place among those that wait. A later level of a chain joins the first.
  std::size_t open(const PlannedFile& file, std::uint64_t seed, const Tile& tile) {
    for (std::size_t i = waiting_.size(); file.spec.mip_level > 0 && i-- > 0;) {
      if (report_.files[waiting_[i].report].path == file.path) return i;
    }
    const Delivery delivery = holds_all_ ? Delivery::on_commit : Delivery::as_written;
    const std::filesystem::path path = destination_.divert ? destination_.divert(file) : file.path;
    waiting_.push_back({std::make_unique<OutputFile>(path, delivery), report_.files.size()});
    report_.files.push_back(describe(file, seed, tile));
    return waiting_.size() - 1;
  }

  [[nodiscard]] FileReport describe(const PlannedFile& file, std::uint64_t seed,
                                    const Tile& tile) const {
    const ImageSpec& spec = file.spec;
    const Graph::Output& output = *plan_.outputs()[file.output].output;
    FileReport report{file.path,
                      output.name,
                      std::string(spec.format->name),
                      spec.type,
                      spec.width,
                      spec.height,
                      spec.depth,
                      output.value->type->channels,
                      spec.encoding.bits(),
                      seed};
    report.encoding = spec.encoding.blocks().name;
    if (files_.tiles) report.tile = tile.number;
    if (!spec.encoding.is_float() && spec.type != PixelType::color &&
        spec.type != PixelType::normal) {
      report.range = {spec.low, spec.high};
    }
    return report;
  }

  static void measure(FileReport& report, const OutputSummary& summary, const FileSinks& sinks) {
    report.clipped = summary.clipped;
    for (int c = 0; c < report.channels; ++c) {
      report.min.push_back(summary.low[c]);
      report.max.push_back(summary.high[c]);
      if (sinks.summary) report.mean.push_back(sinks.summary->mean(c));
    }
    if (sinks.hash) report.pixel_hash = sinks.hash->digest().hex();
  }

  void note(std::string_view text) { add_note(text, run_, report_.notes); }

  void warn(std::optional<std::string> warning) {
    if (!warning) return;
    if (files_.strict) {
      throw Error(ErrorKind::check_failed,
                  *warning + "\nerror: nothing was written, because of --strict");
    }
    report_.warnings.push_back(std::move(*warning));
  }

  void commit() {
    for (const Waiting& waiting : waiting_) waiting.file->commit();
    waiting_.clear();
    if (destination_.committed) destination_.committed();
  }

  struct Waiting {
    std::unique_ptr<OutputFile> file;
    std::size_t report;
  };

  Source& source_;
  const FileOptions& files_;
  const RunOptions& run_;
  const Destination& destination_;
  EngineOptions options_;
  FilePlan plan_;
  bool holds_all_ = false;
  double passes_done_ = 0;
  double pass_count_ = 1;
  std::vector<Waiting> waiting_;  ///< Written or being written, and not yet renamed.
  Report report_;
};

}  // namespace

Report bake_files(Source& source, const ExportJob& job, const Destination& destination) {
  const DefaultArithmetic arithmetic;
  return FileBake(source, job, destination).run();
}

std::vector<PassOutput> lower_outputs(const FilePlan& plan, Baker& baker) {
  std::vector<PassOutput> outputs;
  for (const PlannedOutput& planned : plan.outputs()) {
    PassOutput& output = outputs.emplace_back(baker.lower(*planned.output));
    if (!planned.spec.format->has(Format::mesh)) continue;
    const Channels normal = surface_normal(output.channels[0], *baker.lowering().root().grid);
    output.channels.insert(output.channels.end(), normal.begin(), normal.end());
    output.unit_length = true;
  }
  return outputs;
}

Pass narrow_pass(Pass whole, const PlannedPass& planned, int columns) {
  whole.columns = columns;
  if (planned.slice) {
    whole.first_slice = *planned.slice;
    whole.slices = 1;
  }
  for (const PlannedFile& file : planned.files)
    whole.outputs[file.output].layout = layout_of(file.spec);
  return whole;
}

double mip_chain_bytes(const Pass& whole) {
  return 1.75 * whole.pixels() * static_cast<double>(whole.values().size() * sizeof(float));
}

}  // namespace texkiln
