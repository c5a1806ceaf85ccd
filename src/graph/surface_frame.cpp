#include "graph/surface_frame.h"

#include "ir/arithmetic.h"

namespace texkiln {
namespace {

/// Where the vertices' vectors cancel, it is 0 and not NaN.
ValueTriple direction_of(const ValueTriple& v) {
  const Value scale = 1 / sqrt(dot(v, v) + 1e-30);
  return {v[0] * scale, v[1] * scale, v[2] * scale};
}

}  // namespace

Digest SurfaceFrame::digest() const {
  Digest all = digest_of(digest_of(picture[0]), digest_of(picture[1]), unmoved);
  for (const ValueTriple& tangent : tangents) all.add(tangent[0].id, tangent[1].id, tangent[2].id);
  return all;
}

Digest digest_of_position(const std::array<Linear, 4>& position) {
  return digest_of(digest_of(position[0]), digest_of(position[1]), digest_of(position[2]));
}

Value read_surface(Program& program, const SurfaceMap& surface, const SurfaceField& field) {
  return program.add({.operation = op::ReadSurface{&surface, field}});
}

ValueTriple read_vector(Program& program, const SurfaceMap& surface, SurfaceField::Kind kind) {
  return {read_surface(program, surface, {kind, 0}), read_surface(program, surface, {kind, 1}),
          read_surface(program, surface, {kind, 2})};
}

Value dot(const ValueTriple& a, const ValueTriple& b) {
  return emit(Math::multiply_add,
              {a[2], b[2], emit(Math::multiply_add, {a[1], b[1], a[0] * b[0]})});
}

ValueTriple surface_facing(Program& program, const SurfaceMap& surface) {
  return direction_of(read_vector(program, surface, SurfaceField::Kind::normal));
}

std::array<ValueTriple, 2> surface_tangents(Program& program, const SurfaceMap& surface) {
  const ValueTriple normal = surface_facing(program, surface);
  ValueTriple tangent = read_vector(program, surface, SurfaceField::Kind::tangent);
  const Value lean = dot(tangent, normal);
  for (int a = 0; a < 3; ++a) tangent[a] = tangent[a] - normal[a] * lean;
  tangent = direction_of(tangent);

  const Value handedness = read_surface(program, surface, {SurfaceField::Kind::handedness});
  ValueTriple bitangent;
  for (int a = 0; a < 3; ++a) {
    const Value forwards = normal[(a + 1) % 3] * tangent[(a + 2) % 3];
    bitangent[a] = (forwards - normal[(a + 2) % 3] * tangent[(a + 1) % 3]) * handedness;
  }
  return {tangent, bitangent};
}

}  // namespace texkiln
