# Finds the libraries. Each minimum is the oldest that has been built against: Debian 12's, whose
# packages scripts/lib/packages.sh names. scripts/test-newest builds against the newest.

find_package(Iconv REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

# For packages whose own version file would refuse a later major version.
macro(texkiln_find_package name least)
  find_package(${name} REQUIRED)
  if(${name}_VERSION AND ${name}_VERSION VERSION_LESS ${least})
    message(FATAL_ERROR "texkiln needs ${name} ${least} or later, but found ${${name}_VERSION}")
  endif()
endmacro()

if(TEXKILN_CORE_ONLY AND CMAKE_CROSSCOMPILING)
  # Its headers serve any architecture.
  add_library(fmt::fmt INTERFACE IMPORTED)
  target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
else()
  texkiln_find_package(fmt 9.1)
endif()

# Highway is used from its headers alone: loading libhwy calibrates a timer, which takes longer
# than a small bake. kernels/simd.cpp holds it to 1.0.3 or later.
find_path(TEXKILN_HIGHWAY_INCLUDE hwy/highway.h REQUIRED)

# Declares texkiln::NAME for a library of single headers. Some systems ship it compiled. On the
# others it is compiled here, from a file that holds IMPLEMENTATION.
function(texkiln_header_library name header implementation)
  string(TOUPPER TEXKILN_${name} variable)
  find_path(${variable}_INCLUDE ${header} PATH_SUFFIXES ${name} REQUIRED)
  find_library(${variable}_LIBRARY ${name})
  if(${variable}_LIBRARY)
    add_library(texkiln_${name} INTERFACE)
    target_link_libraries(texkiln_${name} INTERFACE ${${variable}_LIBRARY})
  else()
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "${implementation}")
    add_library(texkiln_${name} STATIC ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    set_target_properties(texkiln_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(texkiln_${name} PRIVATE -w -fno-fast-math -ffp-contract=off)
    target_include_directories(texkiln_${name} PRIVATE ${${variable}_INCLUDE})
    target_link_libraries(texkiln_${name} PRIVATE ${ARGN})
  endif()
  target_include_directories(texkiln_${name} SYSTEM INTERFACE ${${variable}_INCLUDE})
  add_library(texkiln::${name} ALIAS texkiln_${name})
endfunction()

if(NOT TEXKILN_CORE_ONLY)
  texkiln_find_package(CLI11 2.1)
  texkiln_find_package(nlohmann_json 3.11)
  texkiln_find_package(OpenEXR 3.1)
  find_package(PNG 1.6 REQUIRED)
  find_package(TIFF 4.5 REQUIRED)
  find_package(ZLIB 1.2.13 REQUIRED)
  # Debian 12's libwebp has no CMake package. Its header gives only the version of its interface.
  find_path(TEXKILN_WEBP_INCLUDE webp/decode.h REQUIRED)
  find_library(TEXKILN_WEBP_LIBRARY webp REQUIRED)
  file(STRINGS ${TEXKILN_WEBP_INCLUDE}/webp/decode.h webp_interface
    REGEX "define WEBP_DECODER_ABI_VERSION")
  string(REGEX MATCH "0x[0-9a-fA-F]+" webp_interface "${webp_interface}")
  math(EXPR webp_interface ${webp_interface})
  if(webp_interface LESS 521)  # 0x0209
    message(FATAL_ERROR "texkiln needs libwebp 1.1 or later")
  endif()
  add_library(texkiln_webp INTERFACE)
  target_link_libraries(texkiln_webp INTERFACE ${TEXKILN_WEBP_LIBRARY})
  target_include_directories(texkiln_webp SYSTEM INTERFACE ${TEXKILN_WEBP_INCLUDE})
  add_library(texkiln::webp ALIAS texkiln_webp)
  texkiln_header_library(stb stb_image.h [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
]])
  texkiln_header_library(tinyexr tinyexr.h [[
#define TINYEXR_IMPLEMENTATION
#define TINYEXR_USE_MINIZ 0
#include <zlib.h>
#include <tinyexr.h>
]] ZLIB::ZLIB)
endif()
