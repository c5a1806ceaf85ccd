#include "export/mips/cutout.h"

#include <algorithm>
#include <cmath>

namespace texkiln {
namespace {

constexpr int kOpacityBins = 4096;

/// Counts are whole numbers, so the order of the lines does not matter.
class OpacityCounts final : public MipReceiver {
 public:
  OpacityCounts(const MipShape& shape, float cutoff)
      : shape_(shape), cutoff_(cutoff), bins_(shape.levels()), passing_(shape.levels()) {}

  void take(int level, std::int64_t /*line*/, std::span<const float> samples) override {
    const auto passing = std::ranges::count_if(samples, [&](float v) { return v >= cutoff_; });
    const std::scoped_lock lock(mutex_);
    passing_[level] += passing;
    if (level == 0) return;
    for (const float opacity : samples) {
      ++bins_[level]
             [static_cast<int>(std::clamp(opacity * kOpacityBins, 0.0F, kOpacityBins - 1.0F))];
    }
  }

  /// Of the opacities that give the best coverage, the one nearest to the cutoff.
  [[nodiscard]] float matching_opacity(int level) const {
    const double wanted = static_cast<double>(passing_[0]) / pixels(0) * pixels(level);
    const auto rank = [&](std::int64_t passing, float opacity) {
      return std::pair(std::abs(static_cast<double>(passing) - wanted),
                       std::abs(opacity - cutoff_));
    };
    float best = cutoff_;
    auto best_rank = rank(passing_[level], cutoff_);
    std::int64_t passing = 0;
    for (int bin = kOpacityBins - 1; level > 0 && bin > 0; --bin) {
      passing += bins_[level][bin];
      const float opacity = static_cast<float>(bin) / kOpacityBins;
      if (rank(passing, opacity) >= best_rank) continue;
      best = opacity;
      best_rank = rank(passing, opacity);
    }
    return best;
  }

 private:
  [[nodiscard]] double pixels(int level) const {
    return static_cast<double>(shape_.lines(level)) * shape_.sizes[level][0];
  }

  const MipShape& shape_;
  float cutoff_;
  std::mutex mutex_;
  std::vector<std::array<std::int64_t, kOpacityBins>> bins_;
  std::vector<std::int64_t> passing_;
};

}  // namespace

std::optional<int> opacity_channel(const Graph::Output& output) {
  if (output.value->type->has_alpha()) return 3;
  return output.plays(role::kOpacity) ? std::optional(0) : std::nullopt;
}

std::vector<OpacityCurve> measure_cutout(Pass pass, int channel, double cutoff,
                                         const MipShape& shape, Engine& engine) {
  pass.outputs[0].channels = {pass.outputs[0].channels[channel]};
  OpacityCounts counts(shape, static_cast<float>(cutoff));
  std::deque<MipChain> chains;
  MipChain& chain = chains.emplace_back(shape, PixelType::number, 1, counts);
  MipChain::lead_in(chains, pass, engine);
  const PassOutput opacity = pass.outputs[0];
  pass.outputs.clear();
  chain.join(pass, opacity);
  engine.run(pass);

  std::vector<OpacityCurve> curves;
  curves.reserve(shape.levels());
  for (int level = 0; level < shape.levels(); ++level) {
    curves.push_back({channel, counts.matching_opacity(level), static_cast<float>(cutoff)});
  }
  return curves;
}

}  // namespace texkiln
