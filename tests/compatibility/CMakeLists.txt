# What earlier releases promised. These tests use only the program and the public headers, so they
# run against any release. A new release adds files that end in its own number.

add_executable(hash_files decode_mesh.cpp decode_picture.cpp hash_files.cpp)
texkiln_configure_target(hash_files)
target_compile_options(hash_files PRIVATE -O0)
target_link_libraries(hash_files PRIVATE
  nlohmann_json::nlohmann_json OpenEXR::OpenEXR texkiln::stb TIFF::TIFF)

file(GLOB transcripts CONFIGURE_DEPENDS transcripts/*.txt)
foreach(transcript IN LISTS transcripts)
  cmake_path(GET transcript STEM name)
  string(REPLACE "-" "_" name ${name})
  add_test(NAME kept_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/replay
    $<TARGET_FILE:texkiln_cli> $<TARGET_FILE:hash_files> ${transcript})
endforeach()

add_test(NAME kept_names COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_names $<TARGET_FILE:texkiln_cli>)

file(GLOB programs CONFIGURE_DEPENDS public_api_*.cpp)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  add_executable(${name} ${program})
  texkiln_configure_target(${name})
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE
    TEXKILN_TEST_PRESET="${CMAKE_CURRENT_SOURCE_DIR}/presets/land.kiln")
  # The installed library is the shared one, which exports only some of its symbols.
  target_link_libraries(${name} PRIVATE
    $<IF:$<TARGET_EXISTS:texkiln_shared>,texkiln_shared,texkiln_static>)
  add_test(NAME kept_${name} COMMAND ${name})
endforeach()
