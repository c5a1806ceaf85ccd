# A preset made ready to bake: its text and settings (source.h), its outputs at one seed (baker.h),
# the stages that are kept between bakes, and sampling at points. It needs no image library.
file(GLOB presets CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/presets/*.kiln ${PROJECT_SOURCE_DIR}/presets/lib/*.kiln)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedPresets.cmake)
add_custom_command(OUTPUT built_in_files.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${presets}" -DOUTPUT=built_in_files.cpp -P ${embed}
  DEPENDS ${presets} ${embed}
  VERBATIM)

texkiln_layer(bake COLD USES engine lang nodes)
target_sources(texkiln_bake PRIVATE built_in_files.cpp)
set_source_files_properties(built_in_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(texkiln_bake PRIVATE TEXKILN_VERSION="${PROJECT_VERSION}")
