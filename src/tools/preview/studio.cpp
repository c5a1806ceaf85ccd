// GGX with height-correlated Smith masking and Schlick's Fresnel term, as in appendix B of the
// glTF 2.0 specification. A light's size is stood in for by widening the lobe.
#include "tools/preview/studio.h"

#include <array>

namespace texkiln::preview {
namespace {

struct Light {
  Vec3 direction;
  Vec3 color;  ///< Of a white matt surface that faces it.
  float size;  ///< The GGX alpha of its reflection in a mirror.
};

/// With the dome, they give white to a surface that faces the viewer.
constexpr std::array kLights{Light{kKeyLight, {1.03F, 1.0F, 0.95F}, 0.07F},
                             Light{{0.80F, -0.10F, 0.592F}, {0.10F, 0.13F, 0.18F}, 0.12F},
                             Light{{0.66F, 0.40F, -0.636F}, {0.75F, 0.80F, 0.9F}, 0.12F}};
constexpr float kDielectricReflectance = 0.04F;

/// The dome, dark below and light above, blurred from 0 (a mirror) to 1 (matt).
float dome(Vec3 direction, float blur) {
  const float width = 0.06F + 1.5F * blur;
  return mix(0.10F, 0.56F,
             smoothstep(-width, width, direction.y + 0.3F * (1 - blur) * direction.z));
}

/// A broad diffuser by the camera, which only reflections show. Without it, flat metal is dark.
float diffuser(Vec3 direction, float blur) {
  const float facing = dot(direction, {-0.24F, 0.26F, 0.935F});
  return (0.62F - 0.25F * blur) * smoothstep(0.72F - 1.3F * blur, 1, facing);
}

float fifth_power(float t) { return t * t * t * t * t; }

/// π·D·V, the specular lobe without its Fresnel term.
float ggx(float alpha_squared, float n_h, float n_l, float n_v) {
  const float spread = n_h * n_h * (alpha_squared - 1) + 1;
  const float masking = n_l * std::sqrt(n_v * n_v * (1 - alpha_squared) + alpha_squared) +
                        n_v * std::sqrt(n_l * n_l * (1 - alpha_squared) + alpha_squared);
  return alpha_squared / (spread * spread) * 0.5F / masking;
}

/// The toe of the Khronos PBR Neutral tone mapper takes off the veil that every dielectric
/// reflects, so that dark albedos stay true.
Vec3 without_veil(Vec3 color) {
  constexpr float kVeil = 0.028F;
  const float least = std::min({color.x, color.y, color.z});
  return color - grey(least < 2 * kVeil ? least - least * least / (4 * kVeil) : kVeil);
}

}  // namespace

Vec3 shade(const Surface& surface, Vec3 view, float key_share) {
  const Vec3 normal = surface.normal;
  const float n_v = std::clamp(dot(normal, view), 0.05F, 1.F);
  const float alpha = surface.roughness * surface.roughness;
  const Vec3 reflectance = mix(grey(kDielectricReflectance), surface.albedo, surface.metallic);
  const Vec3 diffuse = (1 - surface.metallic) * surface.albedo;

  const Vec3 mirrored = 2 * n_v * normal - view;
  const float smooth = 1 - surface.roughness;
  const Vec3 sheen = mix(reflectance, grey(1), smooth * smooth * fifth_power(1 - n_v));
  Vec3 color = surface.occlusion * (dome(normal, 1) * diffuse +
                                    (dome(mirrored, alpha) + diffuser(mirrored, alpha)) * sheen);

  for (const Light& light : kLights) {
    const float n_l = dot(normal, light.direction);
    if (n_l <= 0) continue;
    const Vec3 half = unit(view + light.direction);
    const Vec3 fresnel = mix(reflectance, grey(1), fifth_power(saturate(1 - dot(view, half))));
    const float lobe = ggx(std::min(alpha * alpha + light.size * light.size, 1.F),
                           saturate(dot(normal, half)), n_l, n_v);
    // The lights are broad, so a crevice hides part of each.
    const float share = &light == kLights.data() ? key_share * mix(0.6F, 1.F, surface.occlusion)
                                                 : surface.occlusion;
    color = color + share * n_l * light.color * (diffuse + lobe * fresnel);
  }
  return roll_off(without_veil(color));
}

}  // namespace texkiln::preview
