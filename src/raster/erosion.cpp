#include "raster/erosion.h"

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "raster/drainage.h"
#include "raster/resample.h"

#ifndef P
#define P(name, value) static_cast<float>(value)
#endif

namespace texkiln {
namespace {

struct Land {
  Plane input, h, sed;
  TerrainGrid grid;
};

void creep(Land& L, float rate, float concave, float sea, int threads, Plane& tmp) {
  const int w = L.h.width, H = L.h.height;
  for_each_row(w, H, threads, [&](int y) {
    const float* a = L.h.row(cell_on_axis(y - 1, H, L.grid.wrap_y));
    const float* b = L.h.row(cell_on_axis(y + 1, H, L.grid.wrap_y));
    const float* c = L.h.row(y);
    float* __restrict o = tmp.row(y);
    for_each_column(w, L.grid.wrap_x, [=](int l, int x, int r) {
      float lap = (4 * (a[x] + b[x] + c[l] + c[r]) + (a[l] + a[r] + b[l] + b[r])) * 0.05F - c[x];
      o[x] = c[x] + rate * lap + concave * 0.5F * (lap + std::abs(lap));
    });
  });
  (void)sea;
  std::swap(L.h, tmp);
}

// Loose sediment spreads.
void spread(Land& L, int threads, Plane& tmp, Plane& tmp2) {
  const int w = L.h.width, H = L.h.height;
  for_each_row(w, H, threads, [&](int y) {
    const int ya = cell_on_axis(y - 1, H, L.grid.wrap_y),
              yb = cell_on_axis(y + 1, H, L.grid.wrap_y);
    const float *a = L.h.row(ya), *b = L.h.row(yb), *c = L.h.row(y);
    const float *sa = L.sed.row(ya), *sb = L.sed.row(yb), *sc = L.sed.row(y);
    float* __restrict o = tmp.row(y);
    float* __restrict so = tmp2.row(y);
    for_each_column(w, L.grid.wrap_x, [=](int l, int x, int r) {
      auto f = [&](float hn, float sn) {
        float d = hn - c[x];
        d = d < sn ? d : sn;
        float m = -sc[x];
        return d > m ? d : m;
      };
      so[x] = 0.2F * (f(a[x], sa[x]) + f(b[x], sb[x]) + f(c[l], sc[l]) + f(c[r], sc[r]));
    });
    for (int x = 0; x < w; ++x) {
      o[x] = c[x] + so[x];
      so[x] += sc[x];
    }
  });
  std::swap(L.h, tmp);
  std::swap(L.sed, tmp2);
}

}  // namespace

Plane erode(const Plane& height, const TerrainGrid& grid, const ErosionSettings& settings,
            int threads) {
  const DefaultArithmetic arithmetic;
  const auto [lo_it, hi_it] = std::minmax_element(height.values.begin(), height.values.end());
  const double lo = *lo_it, range = static_cast<double>(*hi_it) - lo;
  if (range == 0 || settings.strength == 0) return height;
  Plane unit = height;
  for (float& v : unit.values) v = static_cast<float>((v - lo) / range);
  const float sea =
      settings.sea_level ? static_cast<float>((*settings.sea_level - lo) / range) : kNoSea;
  const int longest = std::max(height.width, height.height);
  std::vector<int> sizes;
  for (int s = static_cast<int>(P("first", 64)); s * 1.4 < longest; s *= 2) sizes.push_back(s);
  sizes.push_back(longest);
  Land L;
  Drainage d;
  std::vector<std::int32_t> area;
  std::uint64_t seed = settings.seed;
  for (const int size : sizes) {
    const int w = std::max(2, height.width * size / longest),
              H = std::max(2, height.height * size / longest);
    const int n = w * H;
    Plane input = resample(unit, w, H, grid, threads);
    if (L.h.values.empty()) {
      L.h = input;
      L.sed = Plane(w, H);
    } else {
      const Plane old = resample(L.input, w, H, grid, threads);
      L.h = resample(L.h, w, H, grid, threads);
      L.sed = resample(L.sed, w, H, grid, threads);
      const float keep = P("keep", 0.7);
      for (int i = 0; i < n; ++i) {
        float s = std::max(L.sed.values[i], 0.F);
        const float rock = L.h.values[i] - s + keep * (input.values[i] - old.values[i]);
        if (s > 0) {
          float t = std::min(1.F, s * static_cast<float>(size) * 2);
          L.h.values[i] = std::max(rock, rock + s + t * (L.h.values[i] - rock - s));
        } else
          L.h.values[i] = rock;
        L.sed.values[i] = L.h.values[i] - rock;
      }
    }
    L.input = input;
    L.grid = {grid.cell_width * height.width / w, grid.cell_height * height.height / H, grid.wrap_x,
              grid.wrap_y};
    const int steps = static_cast<int>(size > 700 ? P("fsteps", 24) : P("steps", 40));
    const float K = static_cast<float>(settings.strength) * P("T", 0.6) / static_cast<float>(steps);
    const float G = static_cast<float>(settings.deposition) * P("G", 0.6);
    const float c0 = P("c0", 0), reb = P("reb", 0.8), fill = P("fill", 0.3), cap = P("cap", 30);
    Plane tmp(w, H), tmp2(w, H), lost(w, H);
    std::vector<float> load(n);
    for (int step = 0; step < steps; ++step) {
      auto& h = L.h.values;
      auto& sed = L.sed.values;
      for (int i = 0; i < n; ++i)
        h[i] =
            input.values[i] <= sea ? input.values[i] : std::max(h[i], std::max(sea, 0.F) + 1e-6F);
      lost = L.h;
      route_water(L.h, {L.grid, sea, seed = mix_bits(seed)}, threads, d);
      count_upstream(d, area);
      for (int k = n - 1; k >= 0; --k) {
        const int i = d.order[k], r = d.receiver[i];
        const int off = std::abs(i - r);
        const float q = std::sqrt(static_cast<float>(area[i]));
        const float F = K * (q / (1 + q / cap) + c0) * (off == 1 || off == w ? 1.F : 0.7071F);
        float drop = h[i] - std::max(h[r], sea);
        if (r == i) {
          drop = h[i] > sea ? (h[i] - std::max(sea, 0.F)) * P("edge", 2) / static_cast<float>(size)
                            : 0;
        }
        const float cut = drop > 0 ? drop * F / (1 + F) : drop * fill;
        h[i] -= cut;
        sed[i] = std::max(0.F, sed[i] - cut);
        load[i] = std::max(cut, 0.F);
      }
      for (int i = 0; i < n; ++i) lost.values[i] = load[i];
      for (int k = 0; k < n; ++k) {
        const int i = d.order[k], r = d.receiver[i];
        if (r == i) continue;
        const float a = static_cast<float>(area[i]);
        const float dep = std::max(0.F, G * load[i] / a - lost.values[i]);
        h[i] += dep;
        sed[i] += dep;
        load[r] += load[i] - dep;
      }
      const int div = static_cast<int>(P("div", 12));
      lost = resample(resample(lost, std::max(2, w / div), std::max(2, H / div), grid, threads), w,
                      H, grid, threads);
      for (int i = 0; i < n; ++i) h[i] += reb * lost.values[i] * std::min(1.F, (1 - h[i]) * 8);
      creep(L, static_cast<float>(settings.smoothing) * P("D", 8) / static_cast<float>(steps),
            P("C", 2) / static_cast<float>(steps), sea, threads, tmp);
      for (int k = 0; k < static_cast<int>(P("spread", 4)); ++k) spread(L, threads, tmp, tmp2);
    }
  }
  Plane result = height;
  for (std::size_t i = 0; i < result.values.size(); ++i) {
    if (unit.values[i] > sea)
      result.values[i] =
          std::clamp(static_cast<float>(lo + range * std::max(sea, L.h.values[i])), *lo_it, *hi_it);
  }
  return result;
}

int erosion_bytes_per_cell() { return 48 + kDrainageBytesPerCell; }

}  // namespace texkiln
