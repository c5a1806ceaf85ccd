#include "engine/sampler.h"

#include <algorithm>
#include <cmath>

namespace texkiln {
namespace {

/// Points are evaluated in blocks of about this edge, however few pixels that makes.
int point_edge(int samples, int edge) {
  return samples == 1 ? edge : std::min(edge * samples, 128);
}

int pixels_across(int samples, int edge) {
  return std::max(1, point_edge(samples, edge) / samples);
}

}  // namespace

Sampler::Sampler(const Tape& tape, const Grid& grid, int samples, int edge,
                 StageResults& stage_results, Simd simd)
    : samples_(samples),
      edge_(edge),
      interpreter_(tape, grid.refined(samples), pixels_across(samples, edge) * samples,
                   point_edge(samples, edge), stage_results, simd) {
  if (samples == 1) return;
  sums_.assign(tape.results.size(), std::vector<double>(edge));
  means_.assign(tape.results.size(), Plane(padded_width(edge), edge));
  for (const Plane& mean : means_) views_.push_back({mean.row(0), mean.width});
}

double Sampler::bytes_needed(const Tape& tape, int samples, int edge) {
  const std::size_t means = samples > 1 ? tape.results.size() * padded_width(edge) * edge : 0;
  return Interpreter::bytes_needed(tape, pixels_across(samples, edge) * samples,
                                   point_edge(samples, edge)) +
         static_cast<double>(means * sizeof(float));
}

std::span<const View> Sampler::run(const Rect& block, Sheet sheet) {
  if (samples_ == 1) return interpreter_.run(block, sheet);
  const int step = pixels_across(samples_, edge_);
  for (int left = 0; left < block.width; left += step) {
    average({block.x + left, block.y, std::min(step, block.width - left), block.height}, left,
            sheet);
  }
  return views_;
}

// Each pixel's points are summed in reading order, wherever the blocks are cut.
void Sampler::average(const Rect& part, int left, Sheet sheet) {
  const int rows = part.height * samples_;
  const int step = point_edge(samples_, edge_);
  for (int top = 0; top < rows; top += step) {
    const Rect area{part.x * samples_, part.y * samples_ + top, part.width * samples_,
                    std::min(step, rows - top)};
    const std::span<const View> points = interpreter_.run(area, sheet);
    for (std::size_t c = 0; c < points.size(); ++c) {
      for (int row = top; row < top + area.height; ++row) {
        const float* point = points[c].row(row - top);
        for (int x = 0; x < part.width; ++x) {
          double sum = row % samples_ == 0 ? 0 : sums_[c][x];
          for (int i = 0; i < samples_; ++i) sum += *point++;
          sums_[c][x] = sum;
        }
        if ((row + 1) % samples_ != 0) continue;
        const double count = static_cast<double>(samples_) * samples_;
        for (int x = 0; x < part.width; ++x) {
          means_[c].at(left + x, row / samples_) = static_cast<float>(sums_[c][x] / count);
        }
      }
    }
  }
}

void Sampler::restore_unit_length(std::size_t first, const Rect& block) {
  if (samples_ == 1) return;
  for (int y = 0; y < block.height; ++y) {
    for (int x = 0; x < block.width; ++x) {
      float& a = means_[first].at(x, y);
      float& b = means_[first + 1].at(x, y);
      float& c = means_[first + 2].at(x, y);
      const float length = std::sqrt(a * a + b * b + c * c);
      a /= length;
      b /= length;
      c /= length;
    }
  }
}

}  // namespace texkiln
