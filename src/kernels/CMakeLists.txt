texkiln_layer(kernels
  SOURCES checksum.cpp coordinate.cpp corner_noise.cpp deflate_tokens.cpp far_copy.cpp
          grid_noise.cpp lattice.cpp png_filter.cpp pointwise.cpp quantize.cpp simd.cpp
          simplex_grid.cpp simplex_noise.cpp stencil.cpp worley_noise.cpp
  USES base)
target_include_directories(texkiln_kernels SYSTEM PRIVATE ${TEXKILN_HIGHWAY_INCLUDE})
# Compile the five targets of simd.h and no others. Highway's debug assertions would need libhwy.
target_compile_definitions(texkiln_kernels PRIVATE
  HWY_COMPILE_ALL_ATTAINABLE HWY_IS_DEBUG_BUILD=0
  "HWY_DISABLED_TARGETS=(~(HWY_SCALAR|HWY_EMU128|HWY_SSE4|HWY_AVX2|HWY_AVX3|HWY_NEON))")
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
