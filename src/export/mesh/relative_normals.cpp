#include "export/mesh/relative_normals.h"

#include <algorithm>

namespace texkiln {
namespace {

constexpr int kPatchTexels = 32;
constexpr int kSubpixels = 256;

using Vector = std::array<double, 3>;

double along(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector unit(const Vector& v) {
  const double length = std::max(std::sqrt(along(v, v)), 1e-300);
  return {v[0] / length, v[1] / length, v[2] / length};
}

}  // namespace

RelativeNormals::RelativeNormals(const ImageSpec& spec, const WholeMesh& mesh, const Rect& window)
    : HeldPicture(spec),
      mesh_(mesh),
      window_(window),
      patches_across_(window.width / kPatchTexels + 1),
      patches_(static_cast<std::size_t>(patches_across_) * (window.height / kPatchTexels + 1)) {
  Place last{};
  for (std::uint32_t i = 0; i < mesh.vertices.size(); ++i) {
    for (const int axis : {0, 1}) last[axis] = std::max(last[axis], place_of(i)[axis]);
  }
  const auto place_texels = [&](int axis, int count, double first, double step) {
    for (int i = 0; i < count; ++i) {
      const double place = std::floor(((i + 0.5) / count - first) / step * kSubpixels + 0.5);
      texels_[axis].push_back(
          std::clamp<std::int64_t>(static_cast<std::int64_t>(place), 0, last[axis]));
    }
  };
  place_texels(0, window.width, mesh.placement.u, mesh.placement.u_step);
  place_texels(1, window.height, mesh.placement.v, mesh.placement.v_step);

  for (std::uint32_t triangle = 0; triangle < mesh.corners.size() / 3; ++triangle) {
    const auto [left, right] = reach(triangle, 0);
    const auto [top, bottom] = reach(triangle, 1);
    if (left > right || top > bottom) continue;
    for (int y = top / kPatchTexels; y <= bottom / kPatchTexels; ++y) {
      for (int x = left / kPatchTexels; x <= right / kPatchTexels; ++x) {
        patches_[y * patches_across_ + x].push_back(triangle);
      }
    }
  }
}

std::int64_t RelativeNormals::pack(const FloatBlock& block, std::uint8_t* rows,
                                   std::ptrdiff_t row_bytes) const {
  const std::int64_t left = block.x - window_.x;
  const std::int64_t top = block.y - window_.y;
  std::vector<std::uint32_t> triangles;
  for (auto y = top / kPatchTexels; y <= (top + block.height - 1) / kPatchTexels; ++y) {
    for (auto x = left / kPatchTexels; x <= (left + block.width - 1) / kPatchTexels; ++x) {
      const std::vector<std::uint32_t>& patch = patches_[y * patches_across_ + x];
      triangles.insert(triangles.end(), patch.begin(), patch.end());
    }
  }
  // A texel on an edge gets the later triangle, whatever block it is in.
  std::ranges::sort(triangles);
  triangles.erase(std::unique(triangles.begin(), triangles.end()), triangles.end());

  std::array<Plane, 3> turned;
  turned.fill(Plane(padded_width(block.width), block.height));
  for (const std::uint32_t triangle : triangles) turn(triangle, block, turned);
  FloatBlock relative = block;
  for (int c = 0; c < 3; ++c) relative.channels[c] = {turned[c].row(0), turned[c].width};
  return HeldPicture::pack(relative, rows, row_bytes);
}

RelativeNormals::Place RelativeNormals::place_of(std::uint32_t vertex) const {
  return {static_cast<std::int64_t>(mesh_.vertices[vertex].column) * kSubpixels,
          static_cast<std::int64_t>(mesh_.vertices[vertex].row) * kSubpixels};
}

std::array<int, 2> RelativeNormals::reach(std::size_t triangle, int axis) const {
  const auto corner = [&](int i) { return place_of(mesh_.corners[3 * triangle + i])[axis]; };
  const auto [least, most] = std::minmax({corner(0), corner(1), corner(2)});
  const std::vector<std::int64_t>& texels = texels_[axis];
  return {static_cast<int>(std::ranges::lower_bound(texels, least) - texels.begin()),
          static_cast<int>(std::ranges::upper_bound(texels, most) - texels.begin()) - 1};
}

void RelativeNormals::turn(std::size_t triangle, const FloatBlock& block,
                           std::array<Plane, 3>& turned) const {
  std::array<Place, 3> corners{};
  std::array<std::array<float, 3>, 3> normals{};
  std::array<std::array<float, 3>, 3> tangents{};
  for (int i = 0; i < 3; ++i) {
    corners[i] = place_of(mesh_.corners[3 * triangle + i]);
    normals[i] = mesh_.vertices[mesh_.corners[3 * triangle + i]].pixel.normal;
    tangents[i] = tangent_of(normals[i]);
  }
  const auto x0 = static_cast<int>(block.x - window_.x);
  const auto y0 = static_cast<int>(block.y - window_.y);
  const auto [left, right] = reach(triangle, 0);
  const auto [top, bottom] = reach(triangle, 1);
  for (int y = std::max(top - y0, 0); y <= std::min(bottom - y0, block.height - 1); ++y) {
    for (int x = std::max(left - x0, 0); x <= std::min(right - x0, block.width - 1); ++x) {
      Vector weights;
      for (int i = 0; i < 3; ++i) {
        const Place& a = corners[(i + 1) % 3];
        const Place& b = corners[(i + 2) % 3];
        weights[i] = static_cast<double>((b[1] - a[1]) * (texels_[0][x0 + x] - a[0]) -
                                         (b[0] - a[0]) * (texels_[1][y0 + y] - a[1]));
      }
      if (std::ranges::min(weights) < 0) continue;
      const auto blend = [&](const std::array<std::array<float, 3>, 3>& of) {
        const auto axis = [&](int k) { return along(weights, {of[0][k], of[1][k], of[2][k]}); };
        return unit({axis(0), axis(1), axis(2)});
      };
      const Vector n = blend(normals);
      Vector t = blend(tangents);
      const double lean = along(t, n);
      t = unit({t[0] - lean * n[0], t[1] - lean * n[1], t[2] - lean * n[2]});
      const Vector b = {n[1] * t[2] - n[2] * t[1], n[2] * t[0] - n[0] * t[2],
                        n[0] * t[1] - n[1] * t[0]};
      const auto sample = [&](int c) { return block.channels[c].row(y)[x]; };
      const Vector wanted = {sample(0), sample(2), -sample(1)};  // In the mesh's axes.
      turned[0].at(x, y) = static_cast<float>(along(wanted, t));
      turned[1].at(x, y) = static_cast<float>(along(wanted, b));
      turned[2].at(x, y) = static_cast<float>(along(wanted, n));
    }
  }
}

}  // namespace texkiln
