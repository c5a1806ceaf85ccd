#include "nodes/instances.h"

#include "ir/arithmetic.h"

namespace texkiln {

Context instance_context(const Site& site, const Point& local, Value seed, double stretch) {
  Context context = site.context;
  for (int a = 0; a < 2; ++a) {
    context.position[a] = {.rest = local[a], .rest_scale = 1};
    context.position[a].nominal_slope[a] = stretch;
  }
  Grid plane = *context.grid;
  plane.x.wraps = plane.y.wraps = false;
  context.grid = site.lowering.keep(plane);
  context.wraps = false;
  context.turned_by = {};
  context.kept_seed = context.seed;
  context.instance = seed;
  context.tile = {};
  return context;
}

Value chance_of(Value white) { return min(0.5 + 0.5 * white, 1 - 0x1p-24); }

}  // namespace texkiln
