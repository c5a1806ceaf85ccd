# It uses no test framework and no image library, so that it cross-compiles from headers alone.
add_executable(pixel_hashes built_in_file_cases.cpp coverage.cpp hasher.cpp image_hashes.cpp
               node_cases.cpp pixel_hashes.cpp table.cpp)
texkiln_configure_target(pixel_hashes)
# Full optimisation would take longer than it saves.
target_compile_options(pixel_hashes PRIVATE -O1)
target_link_libraries(pixel_hashes PRIVATE texkiln_bake)
if(TEXKILN_CORE_ONLY)
  set(formats packer.cpp write/block_encoder.cpp write/deflate.cpp write/huffman.cpp)
  list(TRANSFORM formats PREPEND ${PROJECT_SOURCE_DIR}/src/formats/)
  target_sources(pixel_hashes PRIVATE ${formats})
else()
  target_link_libraries(pixel_hashes PRIVATE texkiln_formats)
endif()
add_test(NAME pixel_hashes COMMAND pixel_hashes ${CMAKE_CURRENT_SOURCE_DIR}/version-1.txt)
