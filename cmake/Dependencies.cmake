# Finds the libraries. scripts/lib/packages.sh names the Debian packages that provide them.

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
if(TEXKILN_CORE_ONLY AND CMAKE_CROSSCOMPILING)
  # Its headers serve any architecture.
  add_library(fmt::fmt INTERFACE IMPORTED)
  target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
else()
  find_package(fmt REQUIRED)
endif()

# Highway is used from its headers alone: loading libhwy calibrates a timer, which takes longer
# than a small bake.
find_path(TEXKILN_HIGHWAY_INCLUDE hwy/highway.h REQUIRED)

if(NOT TEXKILN_CORE_ONLY)
  find_package(PkgConfig REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(OpenEXR REQUIRED)
  find_package(PNG REQUIRED)
  find_package(TIFF REQUIRED)
  find_package(tinyexr REQUIRED)
  find_package(ZLIB REQUIRED)
  pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
endif()
