// The maps that were baked onto a sphere or a mesh, read as a game engine would read them.
#pragma once

#include "preview/studio.h"
#include "preview/subject.h"

namespace texkiln::preview {

/// A point of the surface. Its vectors are in the camera's frame.
struct SurfacePoint {
  float u = 0;
  float v = 0;
  int face = 0;
  Vec3 normal;
  Vec3 tangent;
  Vec3 bitangent;
};

class SurfaceMaps {
 public:
  explicit SurfaceMaps(const Subject& subject, bool repeats_across = true);

  /// With its normal map applied, and any `clouds` laid over it.
  [[nodiscard]] Surface material_at(const SurfacePoint& point) const;
  [[nodiscard]] Vec3 glow_at(const SurfacePoint& point) const { return read(emissive_, point, {}); }
  [[nodiscard]] float clouds_at(const SurfacePoint& point) const {
    return saturate(read(clouds_, point, {}).x);
  }

  [[nodiscard]] bool has_clouds() const { return clouds_ != nullptr; }
  [[nodiscard]] bool only_glows() const {
    return emissive_ != nullptr && albedo_ == nullptr && normal_ == nullptr;
  }

 private:
  [[nodiscard]] Vec3 read(const Map* map, const SurfacePoint& point, Vec3 otherwise) const;

  bool repeats_across_;
  const Map* albedo_;
  const Map* normal_;
  const Map* height_;
  const Map* roughness_;
  const Map* metallic_;
  const Map* occlusion_;
  const Map* emissive_;
  const Map* clouds_;
};

/// The axes of a camera that looks at the origin from a bearing and a height, both in degrees.
struct Orbit {
  Orbit(float bearing, float elevation);

  [[nodiscard]] Vec3 to_camera(Vec3 v) const { return {dot(v, right), dot(v, up), dot(v, back)}; }
  [[nodiscard]] Vec3 to_world(Vec3 v) const { return v.x * right + v.y * up + v.z * back; }

  Vec3 right;
  Vec3 up;
  Vec3 back;
};

inline Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The studio's wall, at x and y from -1 to 1.
Vec3 wall_behind(float x, float y);

}  // namespace texkiln::preview
