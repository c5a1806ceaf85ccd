#include "platform/cpu.h"

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>

#include <algorithm>
#include <array>

namespace texkiln {

bool cpu_has(std::string_view feature) {
  struct Known {
    std::string_view name;
    bool present;
  };
  // Older compilers cannot be asked for F16C. It is bit 29 of ECX in leaf 1.
  const auto has_f16c = [] {
    std::array<unsigned, 4> words{};
    return __get_cpuid(1, &words[0], &words[1], &words[2], &words[3]) != 0 &&
           (words[2] & bit_F16C) != 0;
  };
#define TEXKILN_FEATURE(name) \
  Known { name, static_cast<bool>(__builtin_cpu_supports(name)) }
  static const std::array features = {
      TEXKILN_FEATURE("sse2"),     TEXKILN_FEATURE("ssse3"),    TEXKILN_FEATURE("sse4.1"),
      TEXKILN_FEATURE("sse4.2"),   TEXKILN_FEATURE("pclmul"),   TEXKILN_FEATURE("aes"),
      TEXKILN_FEATURE("avx"),      TEXKILN_FEATURE("avx2"),     TEXKILN_FEATURE("bmi"),
      TEXKILN_FEATURE("bmi2"),     TEXKILN_FEATURE("fma"),      Known{"f16c", has_f16c()},
      TEXKILN_FEATURE("avx512f"),  TEXKILN_FEATURE("avx512cd"), TEXKILN_FEATURE("avx512vl"),
      TEXKILN_FEATURE("avx512dq"), TEXKILN_FEATURE("avx512bw")};
#undef TEXKILN_FEATURE
  // This one only lets the compiler use the full width of AVX-512's registers.
  if (feature == "evex512") feature = "avx512f";
  return std::any_of(features.begin(), features.end(),
                     [&](const Known& known) { return known.name == feature && known.present; });
}

}  // namespace texkiln

#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>

bool texkiln::cpu_has(std::string_view feature) {
  return feature == "aes" && (getauxval(AT_HWCAP) & HWCAP_AES) != 0;
}

#else

// Every 64-bit Arm that runs macOS or Windows has it.
bool texkiln::cpu_has(std::string_view feature) { return feature == "aes"; }

#endif
