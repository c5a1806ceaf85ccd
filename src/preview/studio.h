// How a material looks in the preview's studio: three softboxes in a grey room.
#pragma once

#include "preview/picture.h"

namespace texkiln::preview {

/// A point of a metallic-roughness material, as glTF defines one.
struct Surface {
  Vec3 albedo;
  Vec3 normal;
  float roughness = 0;
  float metallic = 0;
  float occlusion = 1;
};

/// Towards the main light, which is the one that casts shadows.
inline constexpr Vec3 kKeyLight{-0.55F, 0.58F, 0.601F};

/// The tone-mapped colour seen from direction `view`, when `key_share` of the main light arrives.
/// At exposure 1, a matt surface that faces the viewer shows its albedo.
Vec3 shade(const Surface& surface, Vec3 view, float key_share, float exposure = 1);

}  // namespace texkiln::preview
