// A terrain as an aerial view: a low sun that casts shadows, a blue sky that fills them, and water.
#include <array>

#include "preview/height_field.h"
#include "preview/views.h"

namespace texkiln::preview {
namespace {

/// From the top left, as maps are lit, and 33° high. It is off the diagonal, so that it neither
/// hides nor makes streaks along the grid.
constexpr Vec3 kSun{-0.671F, 0.503F, 0.545F};
/// On open, level ground these add up to white, which shows the albedo as it is.
constexpr Vec3 kSunlight{0.795F, 0.75F, 0.675F};
constexpr Vec3 kSkylight{0.205F, 0.25F, 0.325F};
/// What the air between adds. It turns shadows blue, as in a photograph.
constexpr Vec3 kHaze{0.004F, 0.007F, 0.014F};
constexpr float kSunSoftness = 0.09F;
constexpr double kUsualTerrainSlope = 0.62;

/// Hypsometric tints, with bare rock wherever it is steep.
class Tints {
 public:
  /// `level` is 0 at the lowest land and 1 at the highest.
  [[nodiscard]] Vec3 at(float level, Vec3 normal) const {
    const float place = saturate(level) * static_cast<float>(stops_.size() - 1);
    const Between stop = between(place, static_cast<int>(stops_.size()), false);
    const Vec3 ground = mix(stops_[stop.first], stops_[stop.second], stop.t);
    return mix(ground, rock_, 0.7F * smoothstep(0.85F, 0.62F, normal.z));
  }

 private:
  std::array<Vec3, 8> stops_{srgb(0x5c7047), srgb(0x4f663f), srgb(0x65764a), srgb(0x85875a),
                             srgb(0x998d6e), srgb(0x948b80), srgb(0xaeaba7), srgb(0xeef0f3)};
  Vec3 rock_ = srgb(0x8a8279);
};

/// Red is lost first on the way to the bed and back, and what the water scatters takes its place.
/// `depth` is in units of how far one can see.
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

}  // namespace

Image draw_relief(const Subject& subject, int threads) {
  const Map& height = *subject.find(role::kHeight);
  const Map* albedo = subject.find(role::kAlbedo);
  const Map* normals = subject.find(role::kNormal);
  const Map* occlusion = subject.find(role::kOcclusion);
  const Map* sea = subject.find(role::kSeaLevel);

  const HeightField ground = height_field(subject, kUsualTerrainSlope);
  const bool ranged = height.has_own_range();
  const float lowest = ranged ? ground.from_map_units(height.low) : 0;
  const float highest = ranged ? ground.from_map_units(height.high) : ground.top;
  const auto sea_at = [&](int x, int y) { return ground.from_map_units(sea->image.at(x, y)); };

  // Shadows fall on the water, not on its bed.
  HeightField surface = ground;
  for (int y = 0; sea != nullptr && y < subject.height(); ++y) {
    for (int x = 0; x < subject.width(); ++x) {
      surface.heights.at(x, y) = std::clamp(sea_at(x, y), ground.heights.at(x, y), ground.top);
    }
  }

  const Tints tints;
  const Vec3 sand = srgb(0xc2b48f);
  return paint(subject.width(), subject.height(), threads, [&](int x, int y) {
    const float here = ground.heights.at(x, y);
    const float shore = sea != nullptr ? sea_at(x, y) : lowest;
    const Vec3 normal = normals != nullptr ? pixel(normals->image, x, y) : ground.normal(x, y);
    const float level = highest > shore ? (here - shore) / (highest - shore) : 0;
    Vec3 color = albedo != nullptr ? saturate(pixel(albedo->image, x, y)) : tints.at(level, normal);
    if (albedo == nullptr && sea != nullptr) {
      const float beach = smoothstep(0.012F, 0, level) * smoothstep(0.86F, 0.98F, normal.z);
      color = mix(color, sand, std::max(beach, smoothstep(0, -0.01F, level)));
    }

    const float sun =
        surface.light_share(static_cast<float>(x), static_cast<float>(y), kSun, kSunSoftness);
    const float open =
        occlusion != nullptr ? saturate(occlusion->image.at(x, y)) : surface.sky_share(x, y);
    const auto light = [&](Vec3 facing, float sky) {
      // A slope faces other ground, which is lit and gives some light back, as does what hides the
      // sky.
      return sun * saturate(dot(facing, kSun)) / kSun.z * kSunlight +
             sky * (0.7F + 0.3F * dot(facing, kSun) / kSun.z) * kSkylight +
             (0.3F * (1 - sky) + 0.6F * (1 - facing.z)) * color * kSunlight;
    };
    const Vec3 land = color * light(normal, open);
    if (sea == nullptr) return roll_off(land + kHaze);

    // The share of the pixel that is under water, from how far the ground rises across it.
    const Vec3 tilt = ground.normal(x, y);
    const float rise = (std::abs(tilt.x) + std::abs(tilt.y)) / tilt.z;
    const float wet = rise > 0 ? saturate(0.5F + (shore - here) / rise) : shore > here ? 1.F : 0.F;
    const float sight = std::max(0.025F * (highest - lowest), 1e-6F);
    const float depth = std::clamp((shore - here) / sight, 0.F, 1e6F);
    const Vec3 water =
        through_water(color, depth) *
        mix(grey(1), light(unit(mix({0, 0, 1}, normal, 0.5F / (1 + depth))), 1), 0.7F);
    return roll_off(mix(land, water, wet) + kHaze);
  });
}

}  // namespace texkiln::preview
