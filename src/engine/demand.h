// Foresees how much of each on-demand stage a pass will read, and so the memory and the work that
// its chunks will take. It follows the window back through each lookup and halo.
#pragma once

#include "engine/pass.h"

namespace texkiln {

struct Demand {
  double bytes = 0;                  ///< What the chunks and their samplers are likely to take.
  double least_bytes = 0;            ///< What they take even if every chunk is dropped at once.
  double points = 0;                 ///< At which stages are evaluated.
  double unwarped_points = 0;        ///< The same, if no lookup were displaced.
  const Stage* costliest = nullptr;  ///< The stage to blame for most of those, if there is one.
};

Demand foresee_demand(const Pass& pass, const Schedule& schedule, Simd simd);

}  // namespace texkiln
