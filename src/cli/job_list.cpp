#include "cli/job_list.h"

#include <algorithm>
#include <set>

#include "base/make_error.h"
#include "base/number.h"
#include "base/suggest.h"
#include "cli/shared_flags.h"
#include "export/path_pattern.h"
#include "export/tiles.h"
#include "formats/read/load_image.h"
#include "formats/read/load_mesh.h"

namespace texkiln {
namespace {

constexpr std::size_t kMaxJobs = 1 << 16;

/// Of NAME=VALUE.
std::string param_of(std::string_view setting) {
  return std::string(trim(setting.substr(0, setting.find('='))));
}

void refuse_batch_misuse(const CommandLine& line) {
  if (line.operands.size() > 1 &&
      (line.has("--expression") || std::ranges::count(line.operands, "-") > 0)) {
    throw bad_input("-e and - each give one source, which cannot go with others");
  }
  std::set<std::string> varied;
  for (const std::string& setting : line.all("--vary")) {
    check_fit_for_path({param_of(setting), "0"});
    if (!varied.insert(param_of(setting)).second)
      throw bad_input("--vary has `{}` twice; list its values as A,B,C", param_of(setting));
  }
  for (const std::string& setting : line.all("--set")) {
    if (setting.find('=') == std::string::npos)
      throw bad_input("--set takes NAME=VALUE, not `{}`", setting);
    if (varied.contains(param_of(setting)))
      throw bad_input("`{}` has both --set and --vary; leave out one", param_of(setting));
  }
}

class JobLister {
 public:
  JobLister(const CommandLine& line, std::vector<Job>& jobs) : flags_(line.flags), jobs_(jobs) {}

  void add_source(std::vector<std::string> operand) {
    const std::size_t first = jobs_.size();
    Job& job = jobs_.emplace_back(Job{.line = {std::move(operand), flags_}});
    if (!job.line.has("--set") && !job.line.has("--vary")) return;
    std::vector<std::vector<Variant>> axes;
    job.attempt([&] { axes = fit_to_params(job); });
    job.source.reset();
    knows_every_param_ &= !job.failure;
    for (const std::vector<Variant>& values : axes) multiply(first, values);
  }

  /// A source that could not be read may have the param, and has its own error.
  void refuse_unknown_params() const {
    const std::vector<std::string> known(params_.begin(), params_.end());
    for (const char* flag : {"--set", "--vary"}) {
      for (const std::string& setting : CommandLine{{}, flags_}.all(flag)) {
        const std::string name = param_of(setting);
        if (!knows_every_param_ || params_.contains(name)) continue;
        throw bad_input(
            "no source has a param `{}` for {}; {}", name, flag,
            known.empty() ? "declare one, as in `param gain = 0.5`" : suggest_or_list(name, known));
      }
    }
  }

 private:
  /// Drops the settings that the job's preset has no param for. Returns the values of each --vary.
  std::vector<std::vector<Variant>> fit_to_params(Job& job) {
    std::vector<std::string>& settings = job.line.flags["--set"];
    std::vector<std::string> wanted = std::exchange(settings, {});
    job.source = std::make_unique<Source>(load_image, load_mesh);
    read_source(job.line, *job.source);
    job.preset = job.source->name();
    const std::vector<std::string> own = job.source->param_names();
    params_.insert(own.begin(), own.end());
    const auto applies = [&](const std::string& setting) {
      return std::ranges::count(own, param_of(setting)) > 0;
    };
    std::ranges::copy_if(wanted, std::back_inserter(settings), applies);
    apply_settings(job.line, *job.source);

    std::vector<std::vector<Variant>> axes;
    for (const std::string& setting : job.line.all("--vary")) {
      if (applies(setting)) axes.push_back(variants_of(job.source->graph(), setting));
    }
    return axes;
  }

  /// Replaces each job from `first` on by one for each of the values.
  void multiply(std::size_t first, const std::vector<Variant>& values) {
    std::ranges::for_each(values, check_fit_for_path);
    if (first + (jobs_.size() - first) * values.size() > kMaxJobs)
      throw bad_input("this batch has more than {} sources and variants, the limit", kMaxJobs);
    std::vector<Job> varied;
    for (const Job& plain : std::span(jobs_).subspan(first)) {
      for (const Variant& value : values) {
        Job& job = varied.emplace_back(Job{.line = plain.line, .inputs = plain.inputs});
        job.line.flags["--set"].push_back(value.label());
        job.work.variant = plain.work.variant;
        job.work.variant.push_back(value);
      }
    }
    jobs_.resize(first);
    std::ranges::move(varied, std::back_inserter(jobs_));
  }

  const decltype(CommandLine::flags)& flags_;
  std::vector<Job>& jobs_;
  std::set<std::string> params_;
  bool knows_every_param_ = true;
};

/// Each seed of each job counts as one, so a job's first seed may be in any shard.
void deal_to_shards(const FileOptions& files, std::vector<Job>& jobs) {
  check_shard(*files.shard);
  const std::uint64_t shards = (*files.shard)[1];
  const auto [first, last] = files.seeds.value_or(std::array<std::uint64_t, 2>{});
  std::uint64_t until_own = (*files.shard)[0];
  for (Job& job : jobs) {
    job.in_shard = until_own <= last - first;
    job.shard.reset();
    if (files.seeds) job.shard = {static_cast<int>(until_own), static_cast<int>(shards)};
    until_own = (until_own + shards - 1 - (last - first) % shards) % shards;
  }
}

}  // namespace

void Job::attempt(const std::function<void()>& step) {
  if (failure) return;
  try {
    step();
  } catch (const Error&) {
    failure = std::current_exception();
  }
  if (source) inputs = source->inputs();
}

std::string Job::operand() const { return line.operands.empty() ? "-e" : line.operands[0]; }

bool has_several_jobs(const CommandLine& line) {
  return line.operands.size() > 1 || line.has("--vary");
}

void list_jobs(const CommandLine& line, const FileOptions& files, std::vector<Job>& jobs) {
  if (!has_several_jobs(line)) {
    jobs.push_back({.line = line, .shard = files.shard});
    return;
  }
  refuse_batch_misuse(line);
  JobLister lister(line, jobs);
  if (line.operands.empty()) lister.add_source({});
  for (const std::string& operand : line.operands) lister.add_source({operand});
  lister.refuse_unknown_params();
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    jobs[i].number = i;
    jobs[i].shard = files.shard;
  }
  if (files.shard && !files.tiles) deal_to_shards(files, jobs);
}

}  // namespace texkiln
