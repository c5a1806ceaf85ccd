texkiln_layer(kernels
  SOURCES simd.cpp
    checksum.cpp deflate_tokens.cpp png_filter.cpp quantize.cpp
  USES base)
target_include_directories(texkiln_kernels SYSTEM PRIVATE ${TEXKILN_HIGHWAY_INCLUDE})
# Compile the five targets of simd.h and no others. Highway's debug assertions would need libhwy.
target_compile_definitions(texkiln_kernels PRIVATE
  HWY_COMPILE_ALL_ATTAINABLE HWY_IS_DEBUG_BUILD=0
  "HWY_DISABLED_TARGETS=(~(HWY_SCALAR|HWY_EMU128|HWY_SSE4|HWY_AVX2|HWY_AVX3|HWY_NEON))")
