#include "engine/engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "engine/chunk_cache.h"
#include "engine/sinks.h"
#include "platform/memory.h"

namespace texkiln {
namespace {

/// Statistics that share a grid share a pass, up to this many.
constexpr std::size_t kLargestBatch = 16;
constexpr double kMaxStagePixels = 0x1p36;
/// For the program itself, its stacks and the encoders' scratch.
constexpr double kOverheadBytes = 2 << 20;

int depth_of(const Stage* stage) {
  int depth = 0;
  for (const Value input : stage->inputs) depth = std::max(depth, input->stage_depth);
  return depth;
}

std::vector<const Stage*> stages_beneath(std::span<const Value> values) {
  std::vector<const Stage*> stages;
  std::unordered_set<const Stage*> seen;
  for (std::vector<Value> level(values.begin(), values.end()); !level.empty();) {
    std::vector<Value> below;
    for (const Value value : dependencies(level)) {
      if (value->stage == nullptr || !seen.insert(value->stage).second) continue;
      stages.push_back(value->stage);
      below.insert(below.end(), value->stage->inputs.begin(), value->stage->inputs.end());
    }
    level = std::move(below);
  }
  std::stable_sort(stages.begin(), stages.end(),
                   [](const Stage* a, const Stage* b) { return depth_of(a) < depth_of(b); });
  return stages;
}

double pixels_of(const Grid& grid) {
  return static_cast<double>(grid.x.pixels) * static_cast<double>(grid.y.pixels) *
         static_cast<double>(grid.z.pixels);
}

Pass pass_over(const Stage& stage) {
  if (pixels_of(stage.grid) > kMaxStagePixels) {
    throw error_at(stage.span,
                   "this needs the whole canvas, which has more than 2^36 pixels, the limit");
  }
  const Rect all{0, 0, static_cast<int>(stage.grid.x.pixels),
                 static_cast<int>(stage.grid.y.pixels)};
  return {stage.grid, stage.samples, all, 0, static_cast<int>(stage.grid.z.pixels)};
}

PassOutput input_of(const Stage& stage, Value input, BandSink& sink) {
  return {"the input of this", stage.span, {input}, false, sink.layout(), &sink};
}

bool has_size_of_result(const Plane& plane, const Stage& stage) {
  return stage.kind == Stage::Kind::whole
             ? plane.width == stage.grid.x.pixels && plane.height == stage.grid.y.pixels
             : plane.width == 3 && plane.height == 1;
}

}  // namespace

PassPlan Engine::plan(const Pass& pass, int threads) const {
  PassPlan plan{schedule_pass(pass, threads, options_.block), stages_beneath(pass.values())};
  double kept = 0;
  double streaming = plan.schedule.bytes;
  double simulating = 0;
  const int width = pass.window.width * pass.samples;
  for (const Step& step : plan.schedule.tape.steps) {
    if (step.shared) streaming += ChunkCache::bytes_needed(1, width, plan.schedule.threads);
  }
  for (const Stage* stage : plan.stages) {
    const auto inputs = static_cast<double>(stage->inputs.size());
    if (stage->kind == Stage::Kind::on_demand) {
      const double scale = pass.grid.x.pitch() / stage->grid.x.pitch();
      streaming += ChunkCache::bytes_needed(
          stage->inputs.size(), static_cast<int>(pass.window.width * scale), plan.schedule.threads);
    } else if (stage->kind == Stage::Kind::whole && !stage_results_.has(*stage)) {
      const double cells = pixels_of(stage->grid);
      simulating =
          std::max(simulating, kept + cells * (inputs * sizeof(float) + stage->bytes_per_cell));
      kept += cells * sizeof(float);
    }
  }
  plan.bytes = kOverheadBytes + std::max(simulating, kept + streaming);
  return plan;
}

PassPlan Engine::admit(const Pass& pass, double other_bytes) const {
  PassPlan chosen = plan(pass);
  // Fewer threads are better than no bake.
  constexpr double kSurelyFits = 4 << 20;
  if (chosen.bytes + other_bytes > kSurelyFits) {
    const double available = available_memory();
    while (chosen.schedule.threads > 1 && chosen.bytes + other_bytes > available) {
      chosen = plan(pass, chosen.schedule.threads / 2);
    }
    require_memory(chosen.bytes + other_bytes, "this bake");
  }
  return chosen;
}

Schedule Engine::prepare(const Pass& pass, double other_bytes) {
  PassPlan chosen = admit(pass, other_bytes);
  compute_stages(chosen.stages);
  return std::move(chosen.schedule);
}

std::vector<OutputSummary> Engine::run(const Pass& pass, const Schedule& schedule) {
  return run_pass(pass, schedule, stage_results_, options_.simd, [&](double done) {
    if (options_.progress) options_.progress("", done);
  });
}

std::vector<float> Engine::evaluate_uniform(std::span<const Value> values) {
  const Tape tape = make_tape(values);
  Pass pass{.window = {0, 0, 1, 1}, .outputs = {{.channels = {values.begin(), values.end()}}}};
  prepare(pass);
  Interpreter interpreter(tape, {}, 1, 1, stage_results_, options_.simd);
  std::vector<float> results;
  for (const View result : interpreter.run_at({})) results.push_back(*result.origin);
  return results;
}

std::vector<std::vector<float>> Engine::run_to_memory(Pass pass) {
  const double bytes = pass.pixels() * static_cast<double>(pass.values().size() * sizeof(float));
  const Schedule schedule = prepare(pass, bytes);
  std::vector<std::vector<float>> pictures;
  std::deque<MemorySink> sinks;
  for (PassOutput& output : pass.outputs) {
    pictures.emplace_back(pass.width() * pass.height() * output.channels.size());
    output.sink = &sinks.emplace_back(pass.window, output.channels.size(), pictures.back(),
                                      options_.simd, pass.first_slice);
  }
  run(pass, schedule);
  return pictures;
}

void Engine::compute_stages(std::span<const Stage* const> stages) {
  std::vector<const Stage*> pending;
  for (const Stage* stage : stages) {
    if (stage->kind == Stage::Kind::on_demand || stage_results_.has(*stage)) continue;
    std::shared_ptr<const Plane> stored =
        options_.store ? options_.store->load(stage->digest) : nullptr;
    if (stored && has_size_of_result(*stored, *stage)) {
      stage_results_.keep(*stage, std::move(stored));
    } else {
      pending.push_back(stage);
    }
  }
  for (auto next = pending.begin(); next != pending.end(); ++next) {
    const Stage& stage = **next;
    if (stage.kind == Stage::Kind::whole) compute_whole(stage);
    if (stage_results_.has(stage)) continue;
    std::vector<const Stage*> batch;
    for (auto other = next; other != pending.end() && batch.size() < kLargestBatch &&
                            depth_of(*other) == depth_of(&stage);
         ++other) {
      if ((*other)->kind == stage.kind && (*other)->samples == stage.samples &&
          (*other)->grid.digest() == stage.grid.digest() && !stage_results_.has(**other)) {
        batch.push_back(*other);
      }
    }
    compute_statistics(batch);
  }
}

void Engine::compute_statistics(std::span<const Stage* const> batch) {
  Pass pass = pass_over(*batch[0]);
  std::deque<SummarySink> sinks;
  for (const Stage* stage : batch) {
    pass.outputs.push_back(
        input_of(*stage, stage->inputs[0], sinks.emplace_back(pass.width(), 1, false)));
  }
  const std::vector<OutputSummary> summaries = run_stage(pass, *batch[0]);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    Plane result(3, 1);
    result.values = {summaries[i].low[0], summaries[i].high[0],
                     static_cast<float>(sinks[i].mean(0))};
    finish(*batch[i], std::move(result));
  }
}

void Engine::compute_whole(const Stage& stage) {
  Pass pass = pass_over(stage);
  std::vector<Plane> inputs;
  std::deque<MemorySink> sinks;
  for (const Value input : stage.inputs) {
    inputs.emplace_back(pass.window.width, pass.window.height);
    pass.outputs.push_back(input_of(
        stage, input, sinks.emplace_back(pass.window, 1, inputs.back().values, options_.simd)));
  }
  run_stage(pass, stage);
  finish(stage, stage.process(inputs, options_.threads));
}

std::vector<OutputSummary> Engine::run_stage(const Pass& pass, const Stage& stage) {
  return run_pass(pass, schedule_pass(pass, options_.threads, options_.block), stage_results_,
                  options_.simd, [&](double done) {
                    // A simulation's own progress is not known, only that of reading its input.
                    if (options_.progress) options_.progress(stage.name, stage.process ? 0 : done);
                  });
}

void Engine::finish(const Stage& stage, Plane result) {
  const auto plane = std::make_shared<const Plane>(std::move(result));
  if (options_.store) options_.store->save(stage.digest, plane);
  stage_results_.keep(stage, plane);
}

}  // namespace texkiln
