# How every part of texkiln is compiled.

# Gives a target the project's language level, warnings and arithmetic rules.
function(texkiln_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  # A fused multiply-add or a reassociated sum would change pixels. These flags come after the
  # user's own, so they also undo a -ffast-math inherited from a parent project.
  target_compile_options(${target} PRIVATE
    -fno-fast-math -ffp-contract=off -fno-math-errno -fno-semantic-interposition
    -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    $<$<BOOL:${TEXKILN_WERROR}>:-Werror>)
  target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()

# Declares one folder of src/ as the library texkiln_NAME.
#   texkiln_layer(NAME SOURCES file... [USES layer...] [LIBRARIES target...])
function(texkiln_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES;LIBRARIES")
  add_library(texkiln_${name} STATIC ${layer_SOURCES})
  texkiln_configure_target(texkiln_${name})
  list(TRANSFORM layer_USES PREPEND texkiln_)
  target_link_libraries(texkiln_${name} PUBLIC ${layer_USES} PRIVATE ${layer_LIBRARIES})
endfunction()
