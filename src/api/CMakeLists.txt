file(GLOB presets CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/presets/*.kiln ${PROJECT_SOURCE_DIR}/presets/lib/*.kiln)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedPresets.cmake)
add_custom_command(OUTPUT built_in_files.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${presets}" -DOUTPUT=built_in_files.cpp -P ${embed}
  DEPENDS ${presets} ${embed}
  VERBATIM)

# What bakes into memory needs no image library.
texkiln_layer(core
  SOURCES baker.cpp image_pass.cpp source.cpp built_in_files.cpp
  USES engine lang nodes)

if(NOT TEXKILN_CORE_ONLY)
  texkiln_layer(api
    SOURCES bake_files.cpp file_plan.cpp path_pattern.cpp preset.cpp stage_cache.cpp tiles.cpp
            warnings.cpp write_image.cpp
    USES core formats readers)
  target_compile_definitions(texkiln_api PRIVATE TEXKILN_VERSION="${PROJECT_VERSION}")
endif()
