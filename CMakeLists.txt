cmake_minimum_required(VERSION 3.21)
project(texkiln VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Texture and heightmap baker with the same pixels everywhere")

option(TEXKILN_TESTS "Build the tests" OFF)
option(TEXKILN_BENCH "Build the benchmark" OFF)
option(TEXKILN_WERROR "Treat compiler warnings as errors" OFF)
option(TEXKILN_CORE_ONLY "Build only the parts that need no image library (for cross builds)" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

foreach(layer base kernels ir raster graph nodes lang engine api)
  add_subdirectory(src/${layer})
endforeach()
if(NOT TEXKILN_CORE_ONLY)
  foreach(layer formats formats/read tools cli)
    add_subdirectory(src/${layer})
  endforeach()
endif()

if(TEXKILN_BENCH)
  add_subdirectory(bench)
endif()
if(TEXKILN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
