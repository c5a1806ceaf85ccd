// The formulas of docs/mathematics.md, in plain double precision and by brute force. Only the hash
// and the gradient tables are restated from the kernels; every scale constant is found by search.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <numbers>
#include <string>
#include <vector>

#include "base/hash.h"
#include "support/bake.h"
#include "support/worst.h"

namespace texkiln::test {

using Cell = std::array<std::int64_t, 4>;
using Field = std::function<double(const Point&)>;
inline constexpr double kHalfTurn = std::numbers::pi;

/// Repeatable numbers in [low, high).
struct Random {
  std::uint64_t state = 0;
  double operator()(double low, double high) {
    return low + (high - low) * unit_interval(mix_bits(++state));
  }
};

inline double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

inline Point scaled(const Point& p, double factor) {
  return {p[0] * factor, p[1] * factor, p[2] * factor, p[3] * factor};
}

/// Visits every cell from `first` to `last` steps away from that of `p`, with its offset to `p`.
template <class Visit>
void for_cells_around(const Point& p, int dims, int first, int last, Visit visit) {
  Cell own{};
  Cell cell{};
  for (int a = 0; a < dims; ++a) {
    own[a] = static_cast<std::int64_t>(std::floor(p[a]));
    cell[a] = own[a] + first;
  }
  for (int a = 0; a < dims;) {
    Point offset{};
    for (int b = 0; b < dims; ++b) offset[b] = p[b] - static_cast<double>(cell[b]);
    visit(cell, offset);
    for (a = 0; a < dims && ++cell[a] > own[a] + last; ++a) cell[a] = own[a] + first;
  }
}

/// The random numbers of one noise node.
struct CellHash {
  int dims;
  Cell periods;  ///< 0 where an axis does not wrap.
  std::array<std::uint32_t, 5> salts{};

  CellHash(std::string_view node, int dimensions, Cell wrap = {}, std::uint64_t seed = 0)
      : dims(dimensions), periods(wrap) {
    const std::uint64_t own = derive_seed(seed, digest_of(node).short_value());
    for (std::size_t i = 0; i < salts.size(); ++i) {
      salts[i] = static_cast<std::uint32_t>(derive_seed(own, i) >> 32);
    }
  }

  std::uint32_t operator()(const Cell& cell) const {
    constexpr std::array<std::uint32_t, 4> kOdd = {0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F};
    std::uint32_t hash = salts[4];
    for (int a = 0; a < dims; ++a) {
      const std::int64_t n = periods[a];
      const auto index = static_cast<std::uint32_t>(n == 0 ? cell[a] : (cell[a] % n + n) % n);
      const std::uint32_t bits = index * kOdd[a] + salts[a];
      hash ^= bits ^ bits >> 16;
    }
    hash *= 0x7FEB352D;
    return (hash ^ hash >> 15) * 0x846CA68B;
  }
};

inline double signed_value(std::uint32_t hash) { return static_cast<std::int32_t>(hash) * 0x1p-31; }
inline double unit_value(std::uint32_t hash) { return (hash >> 8) * 0x1p-24; }

inline Point gradient(std::uint32_t hash, int dims, bool grid8 = false) {
  const auto sign = [&](int bit) { return (hash >> bit & 1) != 0 ? -1.0 : 1.0; };
  if (dims == 1) return {signed_value(hash)};
  if (grid8) {
    const double angle = (hash >> 29) * kHalfTurn / 4;
    return {std::round(std::cos(angle)), -std::round(std::sin(angle))};
  }
  if (dims == 2) {
    const double angle = ((hash >> 29) + 0.5) * kHalfTurn / 16;
    return {sign(28) * std::cos(angle), sign(27) * std::sin(angle)};
  }
  Point edge{};
  for (int a = 0; a < dims; ++a) edge[a] = sign(31 - a);
  edge[(hash >> 12 & 0xFFFF) * dims >> 16] = 0;
  return edge;
}

/// The most that gradient · d can be. In 2D that is over all unit vectors.
inline double steepest(const Point& d, int dims, bool grid8 = false) {
  if (dims <= 2 && !grid8) return std::sqrt(dot(d, d));
  double sum = 0;
  double least = std::abs(d[0]);
  for (int a = 0; a < dims; ++a) {
    sum += std::abs(d[a]);
    least = std::min(least, std::abs(d[a]));
  }
  return grid8 ? sum : sum - least;
}

/// Climbs from the best of many places in the unit cell.
inline double search_peak(const Field& field, int dims) {
  Random random;
  std::multimap<double, Point, std::greater<>> starts;
  for (int i = 0; i < 1000; ++i) {
    const Point p = {random(0, 1), random(0, 1), random(0, 1), random(0, 1)};
    starts.emplace(field(p), p);
  }
  starts.erase(std::next(starts.begin(), 16), starts.end());
  double peak = 0;
  for (const auto& start : starts) {
    auto [best, at] = std::pair<double, Point>(start);
    for (double step = 0.05; step > 1e-7;) {
      const double before = best;
      for (int move = 0; move < 2 * dims; ++move) {
        Point next = at;
        next[move / 2] += move % 2 == 0 ? step : -step;
        if (const double value = field(next); value > best)
          std::tie(best, at) = std::pair(value, next);
      }
      if (best == before) step /= 2;
    }
    peak = std::max(peak, best);
  }
  return peak;
}

// Value and Perlin noise.

inline constexpr std::array<std::string_view, 4> kInterps = {"linear", "smoothstep", "cosine",
                                                             "quintic"};

inline double ease(int interp, double t) {
  if (interp == 0) return t;
  if (interp == 1) return t * t * (3 - 2 * t);
  return interp == 2 ? (1 - std::cos(kHalfTurn * t)) / 2 : t * t * t * (6 * t * t - 15 * t + 10);
}

/// `corner` takes a lattice point and the offset from it.
template <class Corner>
double blend(const Point& p, int dims, int interp, Corner corner) {
  double sum = 0;
  for_cells_around(p, dims, 0, 1, [&](const Cell& cell, const Point& d) {
    double weight = 1;
    for (int a = 0; a < dims; ++a) weight *= 1 - ease(interp, std::abs(d[a]));
    sum += weight * corner(cell, d);
  });
  return sum;
}

inline double perlin_peak(int dims, int interp) {
  static std::array<std::array<double, 4>, 4> peaks{};
  double& peak = peaks[dims - 1][interp];
  const auto corner = [&](const Cell&, const Point& d) { return steepest(d, dims); };
  if (peak == 0) {
    peak = search_peak([&](const Point& p) { return blend(p, dims, interp, corner); }, dims);
  }
  return peak;
}

inline double value_noise(const CellHash& hash, const Point& p, int interp = 3) {
  return blend(p, hash.dims, interp,
               [&](const Cell& cell, const Point&) { return signed_value(hash(cell)); });
}

inline double perlin(const CellHash& hash, const Point& p, int interp = 3) {
  const auto corner = [&](const Cell& cell, const Point& d) {
    return dot(gradient(hash(cell), hash.dims), d);
  };
  return blend(p, hash.dims, interp, corner) / perlin_peak(hash.dims, interp);
}

inline double improved_perlin(const std::vector<int>& table, const Point& p) {
  return blend(p, 3, 3, [&](const Cell& cell, const Point& d) {
    const auto [x, y, z, w] = d;
    const std::array<double, 16> ramps = {x + y, -x + y, x - y,  -x - y, x + z, -x + z,
                                          x - z, -x - z, y + z,  -y + z, y - z, -y - z,
                                          x + y, -y + z, -x + y, -y - z};
    int hash = 0;
    for (int a = 0; a < 3; ++a) hash = table[(hash + cell[a]) & 255];
    return ramps[hash & 15];
  });
}

// Simplex noise.

struct Simplex {
  int dims = 2;
  bool smooth = false;
  bool grid8 = false;

  [[nodiscard]] double weight(const Point& d) const {
    const double t = std::max(0.0, (smooth ? dims / (dims + 1.0) : 0.5) - dot(d, d));
    return t * t * t * t;
  }

  template <class Vertex>
  [[nodiscard]] double sum(Point p, Vertex vertex) const {
    const auto add_share = [&](Point& q, double share) {
      double total = 0;
      for (int a = 0; a < dims; ++a) total += q[a];
      for (int a = 0; a < dims; ++a) q[a] += total * share;
    };
    const double root = std::sqrt(dims + 1.0);
    add_share(p, (root - 1) / dims);
    double total = 0;
    // Only the smooth kind reaches past the corners of a skewed cell.
    for_cells_around(p, dims, smooth ? -2 : 0, smooth ? 3 : 1, [&](const Cell& cell, Point d) {
      add_share(d, (1 / root - 1) / dims);
      if (weight(d) > 0) total += weight(d) * vertex(cell, d);
    });
    return total;
  }

  [[nodiscard]] double peak() const {
    static std::map<std::array<int, 3>, double> peaks;
    double& found = peaks[{dims, smooth, grid8}];
    const auto vertex = [&](const Cell&, const Point& d) { return steepest(d, dims, grid8); };
    if (found == 0) found = search_peak([&](const Point& p) { return sum(p, vertex); }, dims);
    return found;
  }

  double operator()(const CellHash& hash, const Point& p) const {
    const auto vertex = [&](const Cell& cell, const Point& d) {
      return dot(gradient(hash(cell), dims, grid8), d);
    };
    return sum(p, vertex) / peak();
  }

  /// The form that tiles. `p` is in half boxes, and a vertex has all its coordinates even or odd.
  [[nodiscard]] double boxed(const CellHash& hash, const Point& p) const {
    double total = 0;
    for_cells_around(p, dims, -2, 3, [&](const Cell& cell, const Point& e) {
      if ((cell[0] - cell[1]) % 2 != 0 || (cell[0] - cell[dims - 1]) % 2 != 0) return;
      // The gradients keep their places in the lattice, which is turned to line up with the box.
      const double x = e[0] / std::sqrt(6.0);
      const double y = e[1] / std::sqrt(2.0);
      const double c = std::cos(kHalfTurn / 12);
      const double s = std::sin(kHalfTurn / 12);
      const double third = (e[0] + e[1] + e[2]) / 3;
      const Point d = dims == 2 ? Point{c * x + s * y, c * y - s * x}
                                : Point{third - e[0] / 2, third - e[1] / 2, third - e[2] / 2};
      if (weight(d) > 0) total += weight(d) * dot(gradient(hash(cell), dims, grid8), d);
    });
    return total / peak();
  }
};

// Worley noise.

inline constexpr std::array<std::string_view, 3> kMetrics = {"euclidean", "manhattan", "chebyshev"};

inline double length(int metric, const Point& d) {
  const Point size = {std::abs(d[0]), std::abs(d[1]), std::abs(d[2])};
  if (metric == 0) return std::sqrt(dot(d, d));
  return metric == 1 ? size[0] + size[1] + size[2] : std::max({size[0], size[1], size[2]});
}

struct WorleyPoint {
  double distance;
  Point offset;  ///< From the point to the pixel.
  double id;
};

/// The nearest `count` of those within three cells, nearest first.
inline std::vector<WorleyPoint> worley_points(const CellHash& hash, const Point& p, int metric,
                                              double jitter = 1, int count = 4) {
  std::vector<WorleyPoint> points;
  for_cells_around(p, hash.dims, -3, 3, [&](const Cell& cell, Point d) {
    std::uint32_t bits = hash(cell);
    const double id = unit_value(bits);
    for (int a = 0; a < hash.dims; ++a) {
      bits = (bits ^ bits >> 16) * 0x2C1B3C6D + 0x297A2D39;
      d[a] -= 0.5 + jitter * (unit_value(bits) - 0.5);
    }
    points.push_back({length(metric, d), d, id});
  });
  std::partial_sort(points.begin(), points.begin() + count, points.end(),
                    [](const auto& a, const auto& b) { return a.distance < b.distance; });
  points.resize(count);
  return points;
}

// Comparing a bake with a formula.

/// A canvas of extent 1, whose corner is negative on two axes and on no lattice's plane.
struct Patch {
  int width = 37;
  int height = 23;
  std::string wrap = "none";
  Point origin = {-0.4321, -0.2913, 0.3719, -1.1371};

  [[nodiscard]] Image bake(std::string_view text, const RunOptions& run = {}) const {
    return test::bake(
        text,
        {{"size", fmt::format("{}x{}", width, height)},
         {"wrap", wrap},
         {"origin", fmt::format("{},{},{},{}", origin[0], origin[1], origin[2], origin[3])}},
        run);
  }
  [[nodiscard]] Point position(int x, int y) const {
    return {origin[0] + (x + 0.5) / width, origin[1] + (y + 0.5) / width, origin[2], origin[3]};
  }
  /// The largest difference, over every `stride`th pixel.
  [[nodiscard]] double error(std::string_view text, const Field& formula, int stride = 1) const {
    const Image image = bake(text);
    double worst = 0;
    for (int i = 0; i < width * height; i += stride) {
      const double miss = std::abs(image.samples[i] - formula(position(i % width, i / width)));
      worst = worse(worst, miss);
    }
    return worst;
  }
};

// Statistics.

inline double mean_of(const std::vector<float>& values) {
  double sum = 0;
  for (const float value : values) sum += value;
  return sum / static_cast<double>(values.size());
}

inline double largest_difference(const std::vector<float>& a, const std::vector<float>& b) {
  double most = a.size() == b.size() ? 0 : INFINITY;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    most = worse(most, std::abs(a[i] - b[i]));
  }
  return most;
}

inline double correlation(const std::vector<float>& a, const std::vector<float>& b) {
  const double mean_a = mean_of(a);
  const double mean_b = mean_of(b);
  std::array<double, 3> sums{};
  for (std::size_t i = 0; i < a.size(); ++i) {
    sums[0] += (a[i] - mean_a) * (b[i] - mean_b);
    sums[1] += (a[i] - mean_a) * (a[i] - mean_a);
    sums[2] += (b[i] - mean_b) * (b[i] - mean_b);
  }
  return sums[0] / std::sqrt(sums[1] * sums[2]);
}

/// Each pixel is the mean of factor × factor.
inline std::vector<float> scaled_down(const Image& image, int factor) {
  std::vector<float> small(image.samples.size() / (factor * factor));
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      small[y / factor * (image.width / factor) + x / factor] +=
          image.at(x, y) / static_cast<float>(factor * factor);
    }
  }
  return small;
}

}  // namespace texkiln::test
