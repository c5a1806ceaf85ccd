# How every part of texkiln is compiled.

# Gives a target the project's language level, warnings and arithmetic rules.
function(texkiln_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    CXX_SCAN_FOR_MODULES OFF UNITY_BUILD ${TEXKILN_UNITY} UNITY_BUILD_BATCH_SIZE 12)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  # A fused multiply-add or a reassociated sum would change pixels. These flags come after the
  # user's own, so they also undo a -ffast-math inherited from a parent project.
  target_compile_options(${target} PRIVATE
    -fno-fast-math -ffp-contract=off -fno-math-errno -fno-semantic-interposition
    -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    $<$<BOOL:${TEXKILN_WERROR}>:-Werror>)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  if(MINGW)
    # The stack that Linux gives a program, where MinGW would give 2 MiB.
    target_link_options(${target} PRIVATE LINKER:--stack,8388608)
  endif()
endfunction()

# Declares every .cpp file in and below the current folder as the library texkiln_NAME. COLD is for
# folders with no loop over pixels, where full optimisation would only lengthen the build.
# WITHOUT names a subfolder to leave out.
#   texkiln_layer(NAME [COLD] [WITHOUT subfolder] [USES layer...] [LIBRARIES target...])
function(texkiln_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer COLD WITHOUT "USES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(layer_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "/${layer_WITHOUT}/[^/]*$")
  endif()
  add_library(texkiln_${name} STATIC ${sources})
  texkiln_configure_target(texkiln_${name})
  if(layer_COLD AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-O3")
    target_compile_options(texkiln_${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
  endif()
  list(TRANSFORM layer_USES PREPEND texkiln_)
  target_link_libraries(texkiln_${name} PUBLIC ${layer_USES} PRIVATE ${layer_LIBRARIES})
endfunction()
