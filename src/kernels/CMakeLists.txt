# SIMD loops over blocks of floats and rows of bytes; the only home of Highway. Each is compiled
# once for every instruction set and gives the same bits on all. dispatch.h shows the shape of a
# file.
texkiln_layer(kernels USES platform)
# Highway has each file include itself.
set_target_properties(texkiln_kernels PROPERTIES UNITY_BUILD OFF)
target_include_directories(texkiln_kernels SYSTEM PRIVATE ${TEXKILN_HIGHWAY_INCLUDE})
# Compile the five targets of simd.h and no others. Highway's debug assertions would need libhwy.
target_compile_definitions(texkiln_kernels PRIVATE
  HWY_COMPILE_ALL_ATTAINABLE HWY_IS_DEBUG_BUILD=0
  "HWY_DISABLED_TARGETS=(~(HWY_SCALAR|HWY_EMU128|HWY_SSE4|HWY_AVX2|HWY_AVX3|HWY_NEON))")
# On x86, g++ leaves each chain of dependent steps in one piece unless it is asked to interleave
# them, and the processor then waits. No operation changes. The other kernels gain nothing by it.
set_source_files_properties(corner_noise.cpp simplex_noise.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
# g++ does not give implicit constructors the target that Highway asks for, so give it to all. Only
# Highway's own code uses these instructions, and only once the CPU is known to have them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  target_compile_options(texkiln_kernels PRIVATE -march=armv8-a+crypto)
  # Highway's NEON vectors ignore `= {}`, and g++ cannot see that a column's first row fills them.
  target_compile_options(texkiln_kernels PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()
# With every check written out in every unrolled loop, clang takes minutes over each file. So under
# its sanitizers loops stay rolled, and the checks are calls and traps.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=" AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  target_compile_definitions(texkiln_kernels PRIVATE TEXKILN_UNROLL= HWY_BROKEN_EMU128=1)
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
    target_compile_options(texkiln_kernels PRIVATE -fno-inline-functions -fsanitize-trap=undefined
      -fno-sanitize-address-use-after-scope "SHELL:-mllvm -asan-instrumentation-with-call-threshold=0")
  endif()
endif()
