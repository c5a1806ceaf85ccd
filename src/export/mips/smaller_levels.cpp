#include "export/mips/smaller_levels.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "kernels/pointwise.h"

namespace texkiln {

void SmallerLevels::add_file(int level, const ImageSpec& spec, std::span<BandSink* const> sinks,
                             OutputSummary& summary) {
  File& file = levels_[level].emplace_back();
  file.rows = std::int64_t{spec.height} * spec.depth;
  file.summary = &summary;
  summary.low.fill(std::numeric_limits<float>::infinity());
  summary.high.fill(-std::numeric_limits<float>::infinity());
  for (BandSink* sink : sinks) file.sinks.emplace_back(*sink, spec.width, file.rows);
}

void SmallerLevels::take(int level, std::int64_t line, std::span<const float> samples) {
  if (level == 0) return;  // It goes straight from the pass to its file.
  const int width = shape_.sizes[level][0];
  const int height = shape_.sizes[level][1];
  const int channels = static_cast<int>(samples.size()) / width;
  Plane planes(padded_width(width), channels);
  FloatBlock block{.width = width, .height = 1, .y = line % height, .z = line / height};
  std::array<Extremes, 4> extremes{};
  for (int c = 0; c < channels; ++c) {
    float* row = planes.row(c);
    for (int x = 0; x < width; ++x) row[x] = samples[x * channels + c];
    if (!curves_.empty() && curves_[level].channel == c &&
        curves_[level].from != curves_[level].to) {
      std::transform(row, row + width, row, curves_[level]);
    }
    block.channels[c] = {row, 0};
    extremes[c] = find_extremes(simd_, block.channels[c], width, 1);
  }

  File& file = levels_[level][line / levels_[level].front().rows];
  std::int64_t clipped = 0;
  for (BandAssembler& sink : file.sinks) {
    const std::int64_t count = sink.add(line % file.rows, block);
    if (&sink == &file.sinks.front()) clipped = count;
  }
  const std::scoped_lock lock(mutex_);
  file.summary->clipped += clipped;
  for (int c = 0; c < channels; ++c) {
    file.summary->low[c] = std::min(file.summary->low[c], extremes[c].low);
    file.summary->high[c] = std::max(file.summary->high[c], extremes[c].high);
  }
  if (std::ranges::count(changed_, &file) == 0) changed_.push_back(&file);
}

void SmallerLevels::write_due() {
  std::unique_lock lock(mutex_);
  const std::vector<File*> files = std::exchange(changed_, {});
  lock.unlock();
  for (File* file : files) {
    for (BandAssembler& sink : file->sinks) sink.write_due();
  }
}

}  // namespace texkiln
