// Rivers follow the stream power law, solved implicitly from the outlets upstream as in Braun and
// Willett, "A very efficient O(n), implicit and parallel method to solve the stream power
// equation" (2013). Each pass either walks the network in its one order or only gathers.
#include "raster/landscape.h"

#include <algorithm>
#include <cmath>

#include "raster/resample.h"

namespace texkiln {
namespace {

/// max(value, 0), in a form that compilers vectorise wherever it stands.
float positive(float value) { return 0.5F * (value + std::abs(value)); }

/// By value, unlike std::min, for the same reason.
float lower(float a, float b) { return a < b ? a : b; }

/// Calls `body(cell, receiver)` for each cell, after its receiver.
template <class Body>
void walk_upstream(const Drainage& drainage, const Body& body) {
  for (auto cell = drainage.order.rbegin(); cell != drainage.order.rend(); ++cell) {
    body(*cell, drainage.receiver[*cell]);
  }
}

}  // namespace

Landscape::Landscape(Ground ground, const TerrainGrid& grid, bool has_sea,
                     const Restraints* restraints, int threads)
    : ground_(std::move(ground)),
      grid_(grid),
      has_sea_(has_sea),
      restraints_(restraints),
      threads_(threads),
      upstream_(ground_.surface.values.size(), 1),
      lost_(ground_.surface.width, ground_.surface.height),
      scratch_(lost_) {
  const Plane& surface = ground_.surface;
  const int width = surface.width;
  const auto add_ends = [&](int first, int last, int step) {
    edges_.push_back({first, first + step, surface.values[first] - surface.values[first + step]});
    edges_.push_back({last, last - step, surface.values[last] - surface.values[last - step]});
  };
  if (!grid.wrap_x && width > 2) {
    for (int y = 0; y < surface.height; ++y) add_ends(y * width, (y + 1) * width - 1, 1);
  }
  if (!grid.wrap_y && surface.height > 2) {
    for (int x = 0; x < width; ++x) add_ends(x, (surface.height - 1) * width + x, width);
  }
  hold_bounds();
  if (restraints != nullptr) restrained_ = {ground_.surface, ground_.sediment, lost_};
}

void Landscape::route(std::uint64_t seed, bool cross_pits) {
  route_water(ground_.surface, {grid_, has_sea_, seed, cross_pits}, threads_, drainage_);
  if (restraints_ == nullptr) return count_upstream(drainage_, upstream_);
  std::vector<float>& water = scratch_.values = restraints_->rain.values;
  for (const int cell : drainage_.order) {
    upstream_[cell] = static_cast<std::int32_t>(lower(water[cell] + 0.5F, 0x1p30F));
    if (drainage_.receiver[cell] != cell) water[drainage_.receiver[cell]] += water[cell];
  }
}

void Landscape::breach(float share) {
  std::vector<float>& surface = ground_.surface.values;
  std::vector<float>& bed = scratch_.values = surface;
  for (const int cell : drainage_.order) {
    const int next = drainage_.receiver[cell];
    bed[next] = lower(bed[next], bed[cell]);
    surface[cell] += share * (bed[cell] - surface[cell]);
  }
}

void Landscape::incise(float rate, const Plane& softness) {
  // Past this √(cells drained), a river is wider than a cell and its bed is cut no faster.
  constexpr float kWidest = 50;
  // 1/√2 for the longer step, and lower still, since a diagonal line of cells is the narrower: at
  // this value slopes face the grid's axes and its diagonals equally often.
  constexpr float kDiagonal = 0.52F;
  const int width = lost_.width;
  const int last_row = (lost_.height - 1) * width;
  float* surface = ground_.surface.values.data();
  float* sediment = ground_.sediment.values.data();
  float* lost = lost_.values.data();
  float* work = scratch_.values.data();
  const float* soft = softness.values.data();
  const std::int32_t* upstream = upstream_.data();
  const std::int32_t* receiver = drainage_.receiver.data();

  // `work` is first the share of its drop that a cell loses, and then the height that it loses.
  for_each_cell(lost_, threads_, [=](int cell) {
    const int step = std::abs(receiver[cell] - cell);
    // Across the seam of a wrapped row, the odd step is taken for the other kind, to no harm.
    const auto straight = static_cast<float>((step == 1) | (step == width) | (step == last_row));
    const float size = std::sqrt(static_cast<float>(upstream[cell]));
    const float power = rate * soft[cell] * (kDiagonal + (1 - kDiagonal) * straight) * size;
    work[cell] = power / (1 + size / kWidest + power);
  });
  walk_upstream(drainage_, [=](int cell, int next) {
    work[cell] *= positive(surface[cell] - surface[next]);
    surface[cell] -= work[cell];
  });
  for_each_cell(lost_, threads_, [=](int cell) {
    sediment[cell] = positive(sediment[cell] - work[cell]);
    lost[cell] += work[cell];
  });
}

void Landscape::deposit(float depth, float grade) {
  // A river that drains this share of the canvas gets half of the depth.
  constexpr float kMiddling = 0.01F;
  const float middling = std::sqrt(kMiddling * static_cast<float>(upstream_.size()));
  float* surface = ground_.surface.values.data();
  float* sediment = ground_.sediment.values.data();
  walk_upstream(drainage_, [&](int cell, int next) {
    const float root = std::sqrt(static_cast<float>(upstream_[cell]));
    const float size = root / (root + middling);
    float added = positive(depth * size - sediment[cell]);
    if (next != cell) {
      added = std::max(added, surface[next] + grade * (1 - size) * (1 - size) - surface[cell]);
    } else if (has_sea_ && surface[cell] <= 0) {
      return;
    }
    surface[cell] += added;
    sediment[cell] += added;
  });
}

void Landscape::fill_pits() {
  std::vector<float>& surface = ground_.surface.values;
  walk_upstream(drainage_, [&](int cell, int next) {
    surface[cell] = std::max(surface[cell], surface[next]);
  });
}

void Landscape::slide(const Plane& limit, float rate) {
  float* h = ground_.surface.values.data();
  const float* steepest = limit.values.data();
  gather(scratch_, grid_, threads_, [=](const Around& at) {
    // The downhill gradient, as the mean of its squares on the axes and on the diagonals.
    const auto squared_drop = [&](int a, int b) {
      const float drop = positive(h[at.centre] - lower(h[a], h[b]));
      return drop * drop;
    };
    const float axes = squared_drop(at.west, at.east) + squared_drop(at.north, at.south);
    const float diagonals =
        squared_drop(at.north_west, at.south_east) + squared_drop(at.north_east, at.south_west);
    return rate * positive(std::sqrt(0.5F * axes + 0.25F * diagonals) - steepest[at.centre]);
  });
  const float* fallen = scratch_.values.data();
  float* lost = lost_.values.data();
  for_each_cell(lost_, threads_, [=](int cell) {
    h[cell] -= fallen[cell];
    lost[cell] += 0.8F * fallen[cell];
  });
}

void Landscape::creep(float rate, float hollow_rate) {
  const float* h = ground_.surface.values.data();
  gather(scratch_, grid_, threads_, [=](const Around& at) {
    // Weights of 4 to 1 give the nine-point Laplacian that favours no direction.
    const float sides = (h[at.west] + h[at.east]) + (h[at.north] + h[at.south]);
    const float corners =
        (h[at.north_west] + h[at.south_east]) + (h[at.north_east] + h[at.south_west]);
    const float hollow = (4 * sides + corners) * 0.05F - h[at.centre];
    return h[at.centre] + rate * hollow + hollow_rate * positive(hollow);
  });
  std::swap(ground_.surface, scratch_);
}

void Landscape::spread(int passes) {
  float* h = ground_.surface.values.data();
  float* sediment = ground_.sediment.values.data();
  const float* gained = scratch_.values.data();
  for (int pass = 0; pass < passes; ++pass) {
    gather(scratch_, grid_, threads_, [=](const Around& at) {
      // Neither cell gives a neighbour more than a fifth of its sediment.
      const auto from = [&](int other) {
        return -lower(-lower(h[other] - h[at.centre], sediment[other]), sediment[at.centre]);
      };
      return 0.2F * ((from(at.west) + from(at.east)) + (from(at.north) + from(at.south)));
    });
    for_each_cell(lost_, threads_, [=](int cell) {
      h[cell] += gained[cell];
      // Rounding away the last traces keeps the arithmetic clear of slow subnormal numbers.
      sediment[cell] = (sediment[cell] + gained[cell] + 0x1p-16F) - 0x1p-16F;
    });
  }
}

void Landscape::rebound() {
  constexpr int kReach = 12;  // Cells. Valleys narrower than this deepen; wider forms are kept.
  constexpr float kShare = 0.85F;
  const Plane mean = resample(lost_, std::max(1, lost_.width / kReach),
                              std::max(1, lost_.height / kReach), grid_, threads_);
  const Plane lift = resample(mean, lost_.width, lost_.height, grid_, threads_);
  float* surface = ground_.surface.values.data();
  float* lost = lost_.values.data();
  for_each_cell(lost_, threads_, [=, lifted = lift.values.data()](int cell) {
    // The lift fades out towards the top of the range, so that no peak is clipped flat.
    const float room = 1 - surface[cell];
    surface[cell] += lower(kShare * lifted[cell] * lower(1, 8 * room), 0.5F * room);
    lost[cell] = 0;
  });
  if (restraints_ != nullptr) restrained_[2] = lost_;
}

void Landscape::restrain(Plane Restraints::*field) {
  if (restraints_ == nullptr) return;
  const float* allowed = (restraints_->*field).values.data();
  const float* rain = restraints_->rain.values.data();
  const std::int32_t* upstream = upstream_.data();
  const std::array planes = {&ground_.surface, &ground_.sediment, &lost_};
  for (std::size_t i = 0; i < planes.size(); ++i) {
    float* now = planes[i]->values.data();
    float* before = restrained_[i].values.data();
    for_each_cell(lost_, threads_, [=](int cell) {
      const float wet = lower(1, rain[cell] + positive(static_cast<float>(upstream[cell] - 1)));
      before[cell] += lower(1, allowed[cell]) * wet * (now[cell] - before[cell]);
      now[cell] = before[cell];
    });
  }
}

void Landscape::hold_bounds() {
  float* surface = ground_.surface.values.data();
  for (const Edge& edge : edges_) {
    // A large river leaves on a gentler slope, or it would cut down without end.
    const float river = std::sqrt(static_cast<float>(std::max(upstream_[edge.cell] - 1, 0)));
    float rise = edge.rise / (1 + river / 3);
    if (river < 8) {
      // Elsewhere the edge is no steeper than the ground inside it, or a plain would end in a step.
      const float inside = std::abs(surface[edge.inner] - surface[2 * edge.inner - edge.cell]);
      rise = std::clamp(rise, -inside, inside);
    }
    surface[edge.cell] = surface[edge.inner] + rise;
  }
  const float* input = ground_.input.values.data();
  for_each_cell(lost_, threads_, [=, shore = has_sea_ ? 0.0F : -1.0F](int cell) {
    constexpr float kLowestLand = 0x1p-20F;
    const float land = kLowestLand + positive(surface[cell] - kLowestLand);
    surface[cell] = land * static_cast<float>(input[cell] > shore);
  });
}

}  // namespace texkiln
