#include "kernels/simd.h"

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <string>

#include "base/make_error.h"
#include "base/number.h"
#include "base/suggest.h"
#include "platform/cpu.h"

namespace texkiln {
namespace {

static_assert(HWY_MAJOR * 10000 + HWY_MINOR * 100 + HWY_PATCH >= 10003, "needs Highway 1.0.3");

constexpr std::array<std::string_view, 5> kNames = {"scalar", "sse4", "avx2", "avx512", "neon"};

std::vector<Simd> detect() {
  std::vector<Simd> found = {Simd::scalar};
#if HWY_ARCH_X86
  // The features are the very list that Highway hands to the compiler for that target.
  const auto offer = [&](Simd simd, std::int64_t target, std::string_view features) {
    if ((HWY_TARGETS & target) != 0 && std::ranges::all_of(split(features, ","), cpu_has)) {
      found.push_back(simd);
    }
  };
  offer(Simd::sse4, HWY_SSE4, HWY_TARGET_STR_SSE4);
  offer(Simd::avx2, HWY_AVX2, HWY_TARGET_STR_AVX2);
  offer(Simd::avx512, HWY_AVX3, HWY_TARGET_STR_AVX3);
#elif HWY_ARCH_ARM_A64 && (HWY_TARGETS & HWY_NEON)
  if (cpu_has("aes")) found.push_back(Simd::neon);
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
