#include "preview/surface_maps.h"

#include "base/exact_math.h"
#include "preview/height_field.h"

namespace texkiln::preview {

SurfaceMaps::SurfaceMaps(const Subject& subject, bool repeats_across)
    : repeats_across_(repeats_across),
      albedo_(subject.find(role::kAlbedo)),
      normal_(subject.find(role::kNormal)),
      height_(subject.find(role::kHeight)),
      roughness_(subject.find(role::kRoughness)),
      metallic_(subject.find(role::kMetallic)),
      occlusion_(subject.find(role::kOcclusion)),
      emissive_(subject.find(role::kEmissive)),
      clouds_(subject.find(role::kClouds)) {
  if (albedo_ == nullptr) albedo_ = subject.find(role::kColor);
  if (albedo_ == nullptr) albedo_ = subject.find(role::kGreyAlbedo);
}

Vec3 SurfaceMaps::read(const Map* map, const SurfacePoint& point, Vec3 otherwise) const {
  if (map == nullptr) return otherwise;
  const Image& image = map->image;
  const auto axis = [](float share, int pixels, bool repeats) {
    return between(share * static_cast<float>(pixels) - 0.5F, pixels, repeats);
  };
  return bilinear(axis(point.u, image.width, repeats_across_), axis(point.v, image.height, false),
                  [&](int x, int y) { return pixel(image, x, point.face * image.height + y); });
}

Surface SurfaceMaps::material_at(const SurfacePoint& point) const {
  Vec3 albedo = saturate(read(albedo_, point, grey(0.4F)));
  if (albedo_ == nullptr && normal_ == nullptr && height_ != nullptr) {
    // A lone number is painted on, from black to white.
    const double share =
        (read(height_, point, {}).x - height_->low) / (height_->high - height_->low);
    albedo = grey(static_cast<float>(exact::srgb_to_linear(std::clamp(share, 0., 1.))));
  }
  const float cloud = clouds_at(point);
  const Vec3 lean = mix(read(normal_, point, {0, 0, 1}), {0, 0, 1}, cloud);
  return {mix(albedo, grey(0.85F), cloud),
          unit(lean.x * point.tangent + lean.y * point.bitangent + lean.z * point.normal),
          mix(saturate(read(roughness_, point, grey(0.8F)).x), 1.F, cloud),
          saturate(read(metallic_, point, {}).x), saturate(read(occlusion_, point, grey(1)).x)};
}

Orbit::Orbit(float bearing, float elevation) {
  const auto sine = [](float degrees) {
    return static_cast<float>(exact::sin_turns(degrees / 360));
  };
  const auto cosine = [&](float degrees) { return sine(degrees + 90); };
  right = {cosine(bearing), 0, -sine(bearing)};
  back = {sine(bearing) * cosine(elevation), sine(elevation), cosine(bearing) * cosine(elevation)};
  up = cross(back, right);
}

Vec3 wall_behind(float x, float y) {
  static const Vec3 lit = srgb(0x3c3f45);
  static const Vec3 dark = srgb(kBackdrop);
  const float away = std::sqrt((x + 0.2F) * (x + 0.2F) + (y - 0.2F) * (y - 0.2F));
  return mix(lit, dark, smoothstep(0.5F, 1.75F, away));
}

}  // namespace texkiln::preview
