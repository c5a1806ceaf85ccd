// Each function reduces its argument to a short interval and sums a Taylor series there.
#include "base/exact_math.h"

#include <cmath>
#include <limits>

namespace texkiln::exact {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// ln 2 in two parts; the first has so few bits that its whole multiples are exact.
constexpr double kLn2High = 0x1.62e42fee00000p-1;
constexpr double kLn2Low = 0x1.a39ef35793c76p-33;

/// sin(2π·turns + quarters·π/2).
double shifted_sine(double turns, int quarters) {
  if (!std::isfinite(turns)) return kNaN;
  turns -= std::trunc(turns);
  const double nearest = std::floor(4 * turns + 0.5);
  const double x = (turns - nearest / 4) * kTau;
  const int quadrant = (static_cast<int>(nearest) + quarters) & 3;
  const bool cosine = (quadrant & 1) != 0;
  double sum = 1;
  for (int n = cosine ? 20 : 21; n >= 2; n -= 2) sum = 1 - sum * x * x / (n * (n - 1));
  if (!cosine) sum *= x;
  return quadrant >= 2 ? 0 - sum : sum;
}

/// For 0 ≤ x ≤ 1.
double atan(double x) {
  for (int halving = 0; halving < 2; ++halving) x /= 1 + std::sqrt(1 + x * x);
  double sum = 0;
  for (int n = 27; n >= 1; n -= 2) sum = 1.0 / n - sum * x * x;
  return 4 * x * sum;
}

}  // namespace

double sin_turns(double turns) { return shifted_sine(turns, 0); }
double cos_turns(double turns) { return shifted_sine(turns, 1); }

double exp(double x) {
  if (std::isnan(x)) return x;
  if (x > 710) return kInfinity;
  if (x < -746) return 0;
  const double twos = std::floor(x / (kLn2High + kLn2Low) + 0.5);
  const double rest = (x - twos * kLn2High) - twos * kLn2Low;
  double sum = 1;
  for (int n = 16; n >= 1; --n) sum = 1 + sum * rest / n;
  return std::ldexp(sum, static_cast<int>(twos));
}

double log(double x) {
  if (!(x >= 0)) return kNaN;
  if (x == 0) return -kInfinity;
  if (x == kInfinity) return x;
  int twos = 0;
  double mantissa = std::frexp(x, &twos);
  if (mantissa * mantissa < 0.5) {
    mantissa *= 2;
    --twos;
  }
  const double s = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
  for (int n = 25; n >= 1; n -= 2) sum = 1.0 / n + sum * s * s;
  return twos * kLn2High + (2 * s * sum + twos * kLn2Low);
}

double pow(double base, double exponent) {
  if (std::isnan(base) || std::isnan(exponent)) return kNaN;
  const bool whole = exponent == std::floor(exponent);
  if (whole && std::abs(exponent) <= 64) {
    double product = 1;
    for (int bits = static_cast<int>(std::abs(exponent)); bits != 0; bits >>= 1, base *= base) {
      if ((bits & 1) != 0) product *= base;
    }
    return exponent < 0 ? 1 / product : product;
  }
  if (exponent == 0.5) return std::sqrt(base);
  if (base < 0 && !whole) return kNaN;
  const double size = std::abs(base) == 1 ? 1 : exp(exponent * log(std::abs(base)));
  return base < 0 && exponent / 2 != std::floor(exponent / 2) ? -size : size;
}

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kNaN;
  const double across = std::abs(x);
  const double up = std::abs(y);
  double angle = 0;
  if (up == across) {
    angle = up == 0 ? 0 : kPi / 4;
  } else {
    angle = up < across ? atan(up / across) : kPi / 2 - atan(across / up);
  }
  if (x < 0) angle = kPi - angle;
  return y < 0 ? -angle : angle;
}

double srgb_to_linear(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double linear) {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

}  // namespace texkiln::exact
