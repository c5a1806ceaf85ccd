#include "surface/shaded_mesh.h"

#include <algorithm>

#include "base/exact_math.h"
#include "surface/weld.h"

namespace texkiln {
namespace {

using Corner = LoadedMesh::Corner;

/// Where the file gives no normals, an edge whose faces meet at more than 60 degrees is a crease.
constexpr double kCreaseCosine = 0.499;
/// Past this many faces round a point, as at a pole, it has no creases.
constexpr std::size_t kMostCreasedFaces = 256;

/// A mesh on its way to being shaded. Corner c is corner c % 3 of triangle c / 3.
class Shading {
 public:
  Shading(LoadedMesh& loaded, Triple centre) : loaded_(loaded) {
    positions_.reserve(loaded.positions.size());
    for (const Triple position : loaded.positions)
      positions_.push_back(narrowed(position - centre));
    loaded.positions = {};
    std::erase_if(loaded.triangles, [&](const auto& one) { return facing(one) == Triple{}; });
    points_ = weld(positions_.size(), [&](std::size_t i) {
      return std::bit_cast<std::array<std::uint32_t, 3>>(positions_[i]);
    });
    uv_points_ = weld(loaded.uvs.size(), [&](std::size_t i) {
      return std::bit_cast<std::array<std::uint32_t, 2>>(loaded.uvs[i]);
    });
    find_normals();
  }

  /// Corners share a vertex if all that is known of them is equal.
  void make_vertices(ShadedMesh& mesh) const {
    std::vector<bool> mirrored;
    mirrored.reserve(loaded_.triangles.size());
    for (const auto& triangle : loaded_.triangles) mirrored.push_back(is_mirrored(triangle));
    const std::vector<std::uint32_t> firsts =
        weld_at_points(normals_.size(), positions_.size(), [&](std::size_t c) {
          const auto [x, y, z] = std::bit_cast<std::array<std::uint32_t, 3>>(normals_[c]);
          return std::array{point_of(c), uv_points_[corner(c).uv], x, y,
                            z,           mirrored[c / 3] ? 1U : 0U};
        });
    mesh.points = positions_.size();
    mesh.uv_points = uv_points_.size();
    mesh.triangles.resize(loaded_.triangles.size());
    for (std::size_t c = 0; c < firsts.size(); ++c) {
      std::uint32_t& vertex = mesh.triangles[c / 3][c % 3];
      if (firsts[c] != c) {
        vertex = mesh.triangles[firsts[c] / 3][firsts[c] % 3];
        continue;
      }
      vertex = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back({.position = positions_[corner(c).position],
                               .normal = normals_[c],
                               .handedness = mirrored[c / 3] ? -1.0F : 1.0F,
                               .uv = loaded_.uvs[corner(c).uv],
                               .point = point_of(c),
                               .uv_point = uv_points_[corner(c).uv]});
    }
  }

 private:
  [[nodiscard]] const Corner& corner(std::size_t c) const {
    return loaded_.triangles[c / 3][c % 3];
  }
  [[nodiscard]] std::uint32_t point_of(std::size_t c) const { return points_[corner(c).position]; }
  [[nodiscard]] Triple place(const Corner& one) const { return widened(positions_[one.position]); }

  [[nodiscard]] Triple facing(const std::array<Corner, 3>& corners) const {
    return cross(place(corners[1]) - place(corners[0]), place(corners[2]) - place(corners[0]));
  }

  [[nodiscard]] double angle_at(std::size_t c) const {
    const auto towards = [&](std::size_t step) {
      return unit(place(loaded_.triangles[c / 3][(c + step) % 3]) - place(corner(c)));
    };
    return angle_between(towards(1), towards(2));
  }

  [[nodiscard]] bool is_mirrored(const std::array<Corner, 3>& corners) const {
    const auto step = [&](int to, int axis) {
      return static_cast<double>(loaded_.uvs[corners[to].uv][axis]) -
             loaded_.uvs[corners[0].uv][axis];
    };
    return step(1, 0) * step(2, 1) > step(1, 1) * step(2, 0);
  }

  void find_normals() {
    normals_.resize(3 * loaded_.triangles.size());
    std::vector<std::uint32_t> smooth;
    for (std::uint32_t c = 0; c < normals_.size(); ++c) {
      const std::int32_t given = corner(c).normal;
      if (given >= 0) normals_[c] = loaded_.normals[given];
      if (normals_[c] != StoredTriple{}) continue;
      normals_[c] = narrowed(unit(facing(loaded_.triangles[c / 3])));
      if (given != Corner::kFlat) smooth.push_back(c);
    }
    if (smooth.empty()) return;
    const Lists fans(positions_.size(), [&](auto add) {
      for (const std::uint32_t c : smooth) add(point_of(c), c);
    });
    for (std::size_t point = 0; point < positions_.size(); ++point) smooth_fan(fans[point]);
  }

  /// Each corner gets the mean, weighted by their angles, of the faces round its point that can be
  /// reached from its own without crossing a crease.
  void smooth_fan(std::span<const std::uint32_t> fan) {
    const bool has_creases = fan.size() <= kMostCreasedFaces;
    groups_.assign(fan.size(), 0);
    for (std::size_t i = 0; has_creases && i < fan.size(); ++i) {
      groups_[i] = i;
      for (std::size_t j = 0; j < i; ++j) {
        if (!meet_smoothly(fan[i], fan[j])) continue;
        const std::size_t from = groups_[i];
        const std::size_t to = groups_[j];
        std::ranges::replace(std::span(groups_).first(i + 1), from, to);
      }
    }
    sums_.assign(fan.size(), {});
    for (std::size_t i = 0; i < fan.size(); ++i) {
      sums_[groups_[i]] = sums_[groups_[i]] + widened(normals_[fan[i]]) * angle_at(fan[i]);
    }
    for (std::size_t i = 0; i < fan.size(); ++i) {
      if (sums_[groups_[i]] != Triple{}) normals_[fan[i]] = narrowed(unit(sums_[groups_[i]]));
    }
  }

  /// Of two corners at one point, whose normals are still those of their faces.
  [[nodiscard]] bool meet_smoothly(std::size_t a, std::size_t b) const {
    const auto along = [&](std::size_t c, std::size_t step) {
      return point_of(c / 3 * 3 + (c + step) % 3);
    };
    return (along(a, 1) == along(b, 2) || along(a, 2) == along(b, 1)) &&
           dot(widened(normals_[a]), widened(normals_[b])) > kCreaseCosine;
  }

  const LoadedMesh& loaded_;
  std::vector<StoredTriple> positions_;
  std::vector<std::uint32_t> points_;
  std::vector<std::uint32_t> uv_points_;
  std::vector<StoredTriple> normals_;  ///< For each corner.
  // For each corner of one fan.
  std::vector<std::size_t> groups_;
  std::vector<Triple> sums_;
};

/// Each triangle adds the direction in which u grows, laid flat against the vertex's normal and
/// weighted by its angle there.
void add_tangents(ShadedMesh& mesh) {
  std::vector<Triple> sums(mesh.vertices.size());
  for (const ShadedMesh::Triangle& triangle : mesh.triangles) {
    const std::array<Triple, 3> at = mesh.corners(triangle);
    const auto step = [&](int to, int axis) {
      return static_cast<double>(mesh.vertices[triangle[to]].uv[axis]) -
             mesh.vertices[triangle[0]].uv[axis];
    };
    const double area = step(1, 0) * step(2, 1) - step(1, 1) * step(2, 0);
    if (area == 0) continue;
    const Triple along_u =
        ((at[1] - at[0]) * step(2, 1) - (at[2] - at[0]) * step(1, 1)) * (area > 0 ? 1 : -1);
    for (int i = 0; i < 3; ++i) {
      const Triple normal = widened(mesh.vertices[triangle[i]].normal);
      const auto flat = [&](Triple v) { return unit(v - normal * dot(normal, v)); };
      const double angle =
          angle_between(flat(at[(i + 1) % 3] - at[i]), flat(at[(i + 2) % 3] - at[i]));
      sums[triangle[i]] = sums[triangle[i]] + flat(along_u) * angle;
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    ShadedMesh::Vertex& vertex = mesh.vertices[i];
    const Triple any = std::abs(vertex.normal[0]) < 0.5F ? Triple{1, 0, 0} : Triple{0, 1, 0};
    vertex.tangent =
        narrowed(unit(sums[i] != Triple{} ? sums[i] : cross(widened(vertex.normal), any)));
  }
}

}  // namespace

ShadedMesh::ShadedMesh(LoadedMesh loaded) : notes(std::move(loaded.notes)) {
  if (loaded.triangles.empty()) return;
  Triple low = loaded.positions[loaded.triangles[0][0].position];
  Triple high = low;
  for (const auto& triangle : loaded.triangles) {
    for (const Corner& corner : triangle) {
      const Triple p = loaded.positions[corner.position];
      low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
      high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
  }
  centre = (low + high) * 0.5;
  diagonal = length(high - low);
  Shading(loaded, centre).make_vertices(*this);
  add_tangents(*this);

  digest.add(centre.x, centre.y, centre.z).add_bytes(std::as_bytes(std::span(triangles)));
  for (const Vertex& vertex : vertices) {
    digest.add_bytes(std::as_bytes(std::span(&vertex, 1)).first(offsetof(Vertex, point)));
  }
}

// The arc cosine of Abramowitz and Stegun, 4.4.46.
double angle_between(Triple a, Triple b) {
  const double cosine = dot(a, b);
  const double x = std::min(std::abs(cosine), 1.0);
  double sum = 0;
  for (const double term : {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810, -0.0501743046,
                            0.0889789874, -0.2145988016, 1.5707963050}) {
    sum = sum * x + term;
  }
  const double acute = std::sqrt(1 - x) * sum;
  return cosine < 0 ? exact::kPi - acute : acute;
}

}  // namespace texkiln
