// The largest of some errors. std::max would drop a NaN, and a wrong result would then pass.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace texkiln::test {

/// The greater of the two, or infinity if either is NaN.
inline double worse(double a, double b) {
  return std::isnan(a) || std::isnan(b) ? std::numeric_limits<double>::infinity() : std::max(a, b);
}

template <class Values>
double worst_of(const Values& values) {
  double worst = -std::numeric_limits<double>::infinity();
  for (const double value : values) worst = worse(worst, value);
  return worst;
}

}  // namespace texkiln::test
