#include "engine/schedule.h"

#include <algorithm>

#include "engine/pass.h"
#include "engine/sampler.h"

namespace texkiln {
namespace {

/// Large enough that margins and per-block set-up are cheap, small enough for the second-level
/// cache.
constexpr int kUsualBlock = 128;
constexpr int kLargestChosenBlock = 512;
constexpr double kRegisterBudget = 32 << 20;  ///< For one thread.
constexpr double kStripBudget = 48 << 20;     ///< For all threads; one band each may pass it.
/// A block or strip is doubled for the sake of its margins if that leaves this share of the work.
constexpr double kWorthDoubling = 0.8;

/// Pixels evaluated for each that is kept, summed over the steps. Margins make it larger for small
/// blocks.
double work_for_each_pixel(const Tape& tape, double width, double height) {
  double work = 0;
  for (const Step& step : tape.steps) {
    if (step.shared || step.value->uniform) continue;
    work += (1 + 2 * step.margin.x / width) * (1 + 2 * step.margin.y / height);
  }
  return work;
}

int choose_block(const Tape& tape, int samples) {
  const auto fits = [&](int edge) {
    return Sampler::bytes_needed(tape, samples, edge) <= kRegisterBudget;
  };
  const auto pays_to_double = [&](int edge) {
    return samples == 1 && work_for_each_pixel(tape, 2 * edge, 2 * edge) <
                               kWorthDoubling * work_for_each_pixel(tape, edge, edge);
  };
  int edge = kUsualBlock;
  while (edge < kLargestChosenBlock && pays_to_double(edge) && fits(2 * edge)) edge *= 2;
  // Where margins are most of a register, a smaller block would save little memory at a great cost.
  while (edge > kRowPadding && !fits(edge) &&
         2 * Sampler::bytes_needed(tape, samples, edge / 2) <=
             Sampler::bytes_needed(tape, samples, edge) + kRegisterBudget / 4) {
    edge /= 2;
  }
  return edge;
}

}  // namespace

Schedule schedule_pass(const Pass& pass, int threads, int block) {
  Schedule schedule{make_tape(pass.values())};
  schedule.block = block != 0 ? block : choose_block(schedule.tape, pass.samples);

  int band_rows = 1;
  int context_rows = 0;
  double packed = 0;  // For one row.
  double encoded = 0;
  for (const PassOutput& output : pass.outputs) {
    const BandLayout& layout = output.layout;
    band_rows = std::max(band_rows, layout.band_rows);
    context_rows = std::max(context_rows, layout.context_rows);
    packed += static_cast<double>(layout.row_bytes(pass.width()));
    encoded += static_cast<double>(pass.width()) * layout.encoded_pixel_bytes +
               static_cast<double>(layout.summary_bytes);
    schedule.bytes += layout.held_bytes;
  }
  const auto strip_count = [&](int rows) { return (pass.height() + rows - 1) / rows; };
  const auto strip_bytes = [&](int rows) {
    const Schedule busy{.threads =
                            static_cast<int>(std::min<std::int64_t>(threads, strip_count(rows)))};
    return busy.threads * packed * (rows + context_rows) + busy.slots() * encoded * rows;
  };
  const auto margins_cost_much = [&](int rows) {
    return schedule.tape.margin != Halo{} &&
           work_for_each_pixel(schedule.tape, schedule.block, 2 * rows) <
               kWorthDoubling * work_for_each_pixel(schedule.tape, schedule.block, rows);
  };

  // Strips as tall as a block, if that fits the budget and leaves every thread several, or at least
  // one where short strips would be mostly margin.
  int& rows = schedule.strip_rows = band_rows;
  while (rows < schedule.block && strip_bytes(2 * rows) <= kStripBudget &&
         (threads == 1 || strip_count(2 * rows) >= (margins_cost_much(rows) ? 1 : 4) * threads)) {
    rows *= 2;
  }
  schedule.threads = static_cast<int>(std::min<std::int64_t>(threads, strip_count(rows)));
  const int shortest = std::max(band_rows, rows / 4);
  schedule.last_strip_rows = schedule.threads == 1 || margins_cost_much(shortest) ? rows : shortest;
  schedule.bytes +=
      strip_bytes(rows) +
      schedule.threads * Sampler::bytes_needed(schedule.tape, pass.samples, schedule.block);
  return schedule;
}

}  // namespace texkiln
