#include "kernels/simd.h"

#include <hwy/detect_targets.h>
#if HWY_ARCH_ARM_A64 && defined(__linux__)
#include <sys/auxv.h>
#endif

#include <algorithm>
#include <array>
#include <string>

#include "base/error.h"
#include "base/suggest.h"

namespace texkiln {
namespace {

constexpr std::array<std::string_view, 5> kNames = {"scalar", "sse4", "avx2", "avx512", "neon"};

/// Asks for the features that Highway compiles each target with.
std::vector<Simd> detect() {
  std::vector<Simd> found = {Simd::scalar};
#if HWY_ARCH_X86
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") &&
                    __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  if (sse4 && (HWY_TARGETS & HWY_SSE4) != 0) found.push_back(Simd::sse4);
  if (avx2 && (HWY_TARGETS & HWY_AVX2) != 0) found.push_back(Simd::avx2);
  if (avx512 && (HWY_TARGETS & HWY_AVX3) != 0) found.push_back(Simd::avx512);
#elif HWY_ARCH_ARM_A64 && (HWY_TARGETS & HWY_NEON)
#ifdef __linux__
  if ((getauxval(AT_HWCAP) & HWCAP_AES) == 0) return found;
#endif
  found.push_back(Simd::neon);
#endif
  return found;
}

}  // namespace

std::string_view name_of(Simd simd) { return kNames[static_cast<std::size_t>(simd)]; }

const std::vector<Simd>& supported_simd() {
  static const std::vector<Simd> supported = detect();
  return supported;
}

Simd choose_simd(std::string_view name) {
  if (name.empty()) return supported_simd().back();
  std::vector<std::string> names;
  for (const Simd simd : supported_simd()) {
    if (name_of(simd) == name) return simd;
    names.emplace_back(name_of(simd));
  }
  if (std::find(kNames.begin(), kNames.end(), name) != kNames.end()) {
    throw bad_input("this CPU lacks {}; choose from {}", name, one_of(names));
  }
  throw bad_input("there is no SIMD target `{}`; choose from {}", name, one_of(names));
}

}  // namespace texkiln
