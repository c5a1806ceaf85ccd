# It uses no test framework and no image library, so that it cross-compiles from headers alone.
add_executable(pixel_hashes pixel_hashes.cpp
  ${PROJECT_SOURCE_DIR}/src/formats/write/deflate.cpp
  ${PROJECT_SOURCE_DIR}/src/formats/write/huffman.cpp)
texkiln_configure_target(pixel_hashes)
target_link_libraries(pixel_hashes PRIVATE texkiln_core)
add_test(NAME pixel_hashes COMMAND pixel_hashes ${CMAKE_CURRENT_SOURCE_DIR}/version-1.txt)
