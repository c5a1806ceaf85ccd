find_path(TEXKILN_LIBNOISE_INCLUDE libnoise/noise.h REQUIRED)
find_library(TEXKILN_LIBNOISE noise REQUIRED)

add_executable(texkiln_bench batches.cpp bench.cpp blocks.cpp commands.cpp images.cpp materials.cpp
               older.cpp peers.cpp surfaces.cpp terrain.cpp)
texkiln_configure_target(texkiln_bench)
target_include_directories(texkiln_bench SYSTEM PRIVATE ${TEXKILN_LIBNOISE_INCLUDE})
target_compile_definitions(texkiln_bench PRIVATE TEXKILN_PROGRAM="$<TARGET_FILE:texkiln_cli>")
target_link_libraries(texkiln_bench PRIVATE texkiln_api PNG::PNG texkiln::stb ${TEXKILN_LIBNOISE})
add_dependencies(texkiln_bench texkiln_cli)
