# It uses no test framework and no image library, so that it cross-compiles from headers alone.
set(bookkeeping
  built_in_file_cases.cpp coverage.cpp hasher.cpp node_cases.cpp pixel_hashes.cpp table.cpp)
add_executable(pixel_hashes image_hashes.cpp ${bookkeeping})
texkiln_configure_target(pixel_hashes)
# These would take the optimiser longer than they take to run.
set_source_files_properties(${bookkeeping} PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(pixel_hashes PRIVATE texkiln_bake)
if(TEXKILN_CORE_ONLY)
  set(formats packer.cpp write/deflate.cpp write/huffman.cpp)
  list(TRANSFORM formats PREPEND ${PROJECT_SOURCE_DIR}/src/formats/)
  target_sources(pixel_hashes PRIVATE ${formats})
else()
  target_link_libraries(pixel_hashes PRIVATE texkiln_formats)
endif()
add_test(NAME pixel_hashes COMMAND pixel_hashes ${CMAKE_CURRENT_SOURCE_DIR}/version-1.txt)
