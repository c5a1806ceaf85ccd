// The instruction sets that kernels are compiled for. Every one gives the same bits.
#pragma once

#include <string_view>
#include <vector>

namespace texkiln {

enum class Simd { scalar, sse4, avx2, avx512, neon };

/// As `--simd` spells it.
std::string_view name_of(Simd simd);

/// Those that this build has and this CPU runs, slowest first.
const std::vector<Simd>& supported_simd();

/// The target of that name, or the fastest for "". Refuses one that this CPU lacks.
Simd choose_simd(std::string_view name = {});

}  // namespace texkiln
