# How texkiln behaves inside another project. Every setting here ends with texkiln's own directory.

# Unoptimised SIMD kernels are too slow to use, so they are optimised whatever the parent builds.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
endif()
string(APPEND CMAKE_CXX_FLAGS_DEBUG " -O2")

# Only what the parent links or runs is built.
if(NOT TEXKILN_INSTALL AND NOT TEXKILN_TESTS)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()
