#include "engine/interpreter.h"

#include <algorithm>
#include <cstdint>

#include "engine/scatter.h"
#include "engine/stage_results.h"

namespace texkiln {
namespace {

/// The extra padding lets a step with a narrower margin read whole vectors, and keeps the stride
/// off the powers of two, on which the rows of a column would compete for one set of the cache.
std::size_t stride_of(const Register& kind, int width) {
  return padded_width(width + 2 * kind.margin.x) + kRowPadding;
}

std::size_t size_of(const Register& kind, int width, int height) {
  return stride_of(kind, width) * (kind.uniform ? 1 : height + 2 * kind.margin.y);
}

std::size_t register_floats(const Tape& tape, int width, int height) {
  std::size_t floats = 0;
  for (const Register& kind : tape.registers) floats += size_of(kind, width, height);
  return floats;
}

}  // namespace

double Interpreter::bytes_needed(const Tape& tape, int max_width, int max_height) {
  auto bytes = static_cast<double>(register_floats(tape, max_width, max_height) * sizeof(float));
  for (const Step& step : tape.steps) {
    if (step.scatter) bytes += ScatterRunner::bytes_needed(*step.scatter);
  }
  return bytes;
}

Interpreter::~Interpreter() = default;

Interpreter::Interpreter(const Tape& tape, const Grid& grid, int max_width, int max_height,
                         StageResults& stage_results, Simd simd)
    : tape_(tape),
      grid_(grid),
      simd_(simd),
      memory_(register_floats(tape, max_width, max_height) + kRowPadding),
      xs_(stride_of({tape.margin}, max_width)),
      ys_(padded_width(max_height + 2 * tape.margin.y) + kRowPadding) {
  // Start on a cache line.
  float* next = memory_.data();
  next += kRowPadding - reinterpret_cast<std::uintptr_t>(next) / sizeof(float) % kRowPadding;
  for (const Register& kind : tape.registers) {
    const auto stride = static_cast<std::ptrdiff_t>(kind.uniform ? 0 : stride_of(kind, max_width));
    registers_.push_back(MutableView{next, stride}.moved(kind.margin.x, kind.margin.y));
    next += size_of(kind, max_width, max_height);
  }
  for (const Step& step : tape.steps) {
    readers_.push_back(step.shared ? stage_results.reader_of(tape, step.value, grid)
                       : step.value->stage != nullptr ? stage_results.reader_of(*step.value->stage)
                                                      : PlaneReader());
    add_run({&step, &step + step.run});
    planes_.push_back(stage_results.find(step.value->stage));
    if (step.scatter)
      scatters_.push_back(std::make_unique<ScatterRunner>(*step.scatter, stage_results, simd));
  }
  for (const int result : tape.results) results_.push_back(registers_[result]);
}

void Interpreter::add_run(std::span<const Step> run) {
  int last = -1;
  for (const Step& step : run) {
    const auto place = [&](int index) {
      return registers_[index].moved(-step.margin.x, -step.margin.y);
    };
    FusedStep fused{.math = std::get<op::Arithmetic>(step.value->operation).math,
                    .is_stored = step.is_stored,
                    .out = place(step.out)};
    for (int i = 0; i < std::ssize(fused.operands); ++i) {
      const bool is_given = i < std::ssize(step.inputs);
      fused.operands[i] = place(step.inputs[is_given ? i : 0]);
      if (is_given && step.inputs[i] == last) fused.held = i;
    }
    fused_.push_back(fused);
    last = step.out;
  }
}

std::span<const View> Interpreter::run(const Rect& block, Sheet sheet) {
  const auto place = [](std::vector<double>& positions, const GridAxis& axis, std::int64_t first,
                        int count, int margin) {
    for (int i = 0; i < padded_width(count + 2 * margin) + kRowPadding; ++i) {
      positions[i] = axis.position(first - margin + i);
    }
  };
  place(xs_, grid_.x, block.x, block.width, tape_.margin.x);
  place(ys_, grid_.y, block.y, block.height, tape_.margin.y);
  return run_steps(
      block,
      {0, 0, &xs_[tape_.margin.x], &ys_[tape_.margin.y], grid_.z.position(sheet.slice), grid_.w},
      sheet, {});
}

std::span<const View> Interpreter::run_at(const std::array<double, 4>& position) {
  std::fill(xs_.begin(), xs_.end(), position[0]);
  std::fill(ys_.begin(), ys_.end(), position[1]);
  return run_on({1, 1, xs_.data(), ys_.data(), position[2], position[3]}, {});
}

std::span<const View> Interpreter::run_on(const Block& pixels, Sheet sheet,
                                          std::span<const View> given) {
  return run_steps({0, 0, pixels.width, pixels.height}, pixels, sheet, given);
}

std::span<const View> Interpreter::run_steps(const Rect& block, const Block& positions, Sheet sheet,
                                             std::span<const View> given) {
  auto scatter = scatters_.begin();
  const FusedStep* fused = fused_.data();
  for (std::size_t i = 0; i < tape_.steps.size(); ++i) {
    const Step& step = tape_.steps[i];
    const Halo margin = step.margin;
    if (step.run > 0) {
      run_fused(simd_, {fused, fused + step.run}, block.width + 2 * margin.x,
                block.height + 2 * margin.y);
      fused += step.run;
      i += step.run - 1;
      continue;
    }
    const bool uniform = tape_.registers[step.out].uniform;
    const Rect area{block.x - margin.x, block.y - margin.y, block.width + 2 * margin.x,
                    uniform ? 1 : block.height + 2 * margin.y};
    const MutableView out = registers_[step.out].moved(-margin.x, -margin.y);
    if (step.shared) {
      readers_[i](0, area, {sheet.slice, step.value->seeded ? sheet.seed : 0}, out);
      continue;
    }
    inputs_.clear();
    for (const int input : step.inputs) {
      inputs_.push_back(registers_[input].moved(-margin.x, -margin.y));
    }
    extras_.clear();
    for (const auto& [feature, place] : step.features)
      extras_.push_back({feature, registers_[place].moved(-margin.x, -margin.y)});
    const Block pixels{area.width,  area.height, positions.x - margin.x, positions.y - margin.y,
                       positions.z, positions.w};
    const Call call{simd_,       pixels, inputs_, out,        scratch_,
                    readers_[i], sheet,  given,   planes_[i], extras_};
    if (!step.scatter) {
      execute(step.value, call);
      continue;
    }
    outs_.clear();
    for (const int channel : step.scatter->outs)
      outs_.push_back(registers_[channel].moved(-margin.x, -margin.y));
    (*scatter++)->run(call, outs_);
  }
  return results_;
}

}  // namespace texkiln
