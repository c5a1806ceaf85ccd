// Each piece of the line allows the ground a band of heights, which widens with distance: across
// the line as its banks do, and along it by the steepest slope. The ground is brought within all
// the bands, so it has no step where the nearest piece changes, as it does inside a bend.
#include "kernels/corridor.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/corridor.cpp"
#include <hwy/foreach_target.h>

#include "kernels/dispatch.h"
#include "kernels/math-inl.h"
#include "kernels/pointwise.h"

HWY_BEFORE_NAMESPACE();
namespace texkiln::HWY_NAMESPACE {
namespace {

struct Piece {
  float x, y, run, rise;
  float per_length_squared;
  std::size_t station;
};

struct Projection {
  Floats along;    ///< From 0 to 1.
  Floats squared;  ///< The distance.
};

HWY_INLINE Projection project(const Piece& piece, Floats x, Floats y) {
  const Floats dx = x - splat(piece.x);
  const Floats dy = y - splat(piece.y);
  const Floats along = clamp(
      (dx * splat(piece.run) + dy * splat(piece.rise)) * splat(piece.per_length_squared), 0, 1);
  const Floats ex = dx - along * splat(piece.run);
  const Floats ey = dy - along * splat(piece.rise);
  return {along, ex * ex + ey * ey};
}

HWY_INLINE Floats bring_within(const Corridor& corridor, const CorridorLevels& profile,
                               std::span<const Piece> pieces, Floats x, Floats y, Floats nearest,
                               Floats ground) {
  const Floats reach_squared = splat(corridor.reach() * corridor.reach());
  Floats ceiling = splat(kInfinity);
  Floats bottom = splat(-kInfinity);
  for (const Piece& piece : pieces) {
    const Projection on = project(piece, x, y);
    const Floats past = maximum(hn::Sqrt(on.squared) - splat(0.5F * corridor.width), splat(0));
    const Floats left = splat(corridor.bank_width) - past;
    const Mask is_near = hn::And(on.squared<reach_squared, left> splat(0));
    const Floats room = splat(corridor.bank_slope * corridor.bank_width) * past / left +
                        splat(profile.steepest) * hn::Sqrt(on.squared - nearest);
    const float start = profile.levels[piece.station];
    const Floats level = splat(start) + on.along * splat(profile.levels[piece.station + 1] - start);
    ceiling = choose(hn::And(is_near, level + room < ceiling), level + room, ceiling);
    bottom = choose(hn::And(is_near, level - room > bottom), level - room, bottom);
  }
  // Where the bands do not overlap, this is half way between them.
  return splat(0.5F) * minimum(maximum(ground, bottom), ceiling) +
         splat(0.5F) * maximum(minimum(ground, ceiling), bottom);
}

void shape(const Corridor& corridor, const CorridorLevels& profile, std::span<const Piece> pieces,
           const CorridorPoints& points) {
  for (int row = 0; row < points.height; ++row) {
    for (int column = 0; column < points.width; column += kLanes) {
      const Floats x = load(points.x.row(row) + column);
      const Floats y = load(points.y.row(row) + column);
      Floats nearest = splat(corridor.reach() * corridor.reach());
      for (const Piece& piece : pieces) {
        const Floats squared = project(piece, x, y).squared;
        nearest = choose(squared < nearest, squared, nearest);
      }
      const Floats result = points.ground.origin == nullptr
                                ? hn::Sqrt(nearest)
                                : bring_within(corridor, profile, pieces, x, y, nearest,
                                               load(points.ground.row(row) + column));
      store(result + (x + y) * splat(0), points.out.row(row) + column);  // NaN stays NaN.
    }
  }
}

/// What a piece must touch to matter to any of the points, with far more slack than rounding needs.
Corridor::Box surroundings(Simd simd, const Corridor& corridor, const CorridorPoints& points) {
  const Extremes xs = texkiln::find_extremes(simd, points.x, points.width, points.height);
  const Extremes ys = texkiln::find_extremes(simd, points.y, points.width, points.height);
  if (!xs.finite || !ys.finite) return {-kInfinity, -kInfinity, kInfinity, kInfinity};
  const float furthest = std::max({-xs.low, xs.high, -ys.low, ys.high});
  const float reach = 1.01F * corridor.reach() + 1e-5F * furthest;
  return {xs.low - reach, ys.low - reach, xs.high + reach, ys.high + reach};
}

bool overlap(const Corridor::Box& a, const Corridor::Box& b) {
  return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

Corridor::Box box_of(const Corridor& corridor, std::size_t station) {
  const Corridor::Station from = corridor.stations[station];
  const Corridor::Station to = corridor.stations[station + 1];
  return {std::min(from.x, to.x), std::min(from.y, to.y), std::max(from.x, to.x),
          std::max(from.y, to.y)};
}

std::vector<Piece> pieces_within(const Corridor& corridor, const Corridor::Box& box) {
  std::vector<Piece> pieces;
  for (std::size_t group = 0; group < corridor.groups.size(); ++group) {
    if (!overlap(corridor.groups[group], box)) continue;
    const std::size_t end = std::min((group + 1) * Corridor::kGroup, corridor.stations.size() - 1);
    for (std::size_t i = group * Corridor::kGroup; i < end; ++i) {
      if (!overlap(box_of(corridor, i), box)) continue;
      const Corridor::Station from = corridor.stations[i];
      const float run = corridor.stations[i + 1].x - from.x;
      const float rise = corridor.stations[i + 1].y - from.y;
      const float squared = run * run + rise * rise;
      pieces.push_back({from.x, from.y, run, rise, squared > 1e-37F ? 1 / squared : 0, i});
    }
  }
  return pieces;
}

}  // namespace

void shape_corridor(Simd simd, const Corridor& corridor, const CorridorPoints& points,
                    const std::function<CorridorLevels()>& levels) {
  const std::vector<Piece> all = pieces_within(corridor, surroundings(simd, corridor, points));
  if (all.empty()) return shape(corridor, {}, {}, points);
  const bool has_ground = points.ground.origin != nullptr;
  const CorridorLevels profile = has_ground ? levels() : CorridorLevels{};
  constexpr int kPart = kRowPadding;
  std::vector<Piece> near;
  for (int top = 0; top < points.height; top += kPart) {
    for (int left = 0; left < points.width; left += kPart) {
      const CorridorPoints part{points.x.moved(left, top),
                                points.y.moved(left, top),
                                has_ground ? points.ground.moved(left, top) : View{},
                                points.out.moved(left, top),
                                std::min(kPart, points.width - left),
                                std::min(kPart, points.height - top)};
      const Corridor::Box box = surroundings(simd, corridor, part);
      near.clear();
      for (const Piece& piece : all) {
        if (overlap(box_of(corridor, piece.station), box)) near.push_back(piece);
      }
      shape(corridor, profile, near, part);
    }
  }
}

}  // namespace texkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void texkiln::shape_corridor(Simd simd, const Corridor& corridor, const CorridorPoints& points,
                             const std::function<CorridorLevels()>& levels) {
  TEXKILN_DISPATCH(simd, shape_corridor)(simd, corridor, points, levels);
}
#endif
