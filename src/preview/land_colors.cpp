#include "preview/land_colors.h"

#include "preview/height_field.h"

namespace texkiln::preview {

Vec3 Tints::at(float level, Vec3 normal, bool has_sea) const {
  const float place = saturate(level) * static_cast<float>(stops_.size() - 1);
  const Between stop = between(place, static_cast<int>(stops_.size()), false);
  const Vec3 ground = mix(stops_[stop.first], stops_[stop.second], stop.t);
  const Vec3 color = mix(ground, rock_, 0.7F * smoothstep(0.85F, 0.62F, normal.z));
  if (!has_sea) return color;
  const float beach = smoothstep(0.012F, 0, level) * smoothstep(0.86F, 0.98F, normal.z);
  return mix(color, sand_, std::max(beach, smoothstep(0, -0.01F, level)));
}

Vec3 through_water(Vec3 bed, float depth) {
  constexpr Vec3 kShallow{0.025F, 0.17F, 0.2F};
  constexpr Vec3 kDeep{0.005F, 0.03F, 0.075F};
  const auto left = [&](float absorption) {
    const float path = 1 + absorption * depth;
    return 1 / (path * path);
  };
  const Vec3 seen{left(3), left(1), left(0.8F)};
  return 0.8F * seen * bed + (grey(1) - seen) * mix(kDeep, kShallow, left(0.25F));
}

}  // namespace texkiln::preview
