# The program. Each command is a file of its name, which declares its flags as data (command.h);
# parsing, help, the manual page and the completions are all made from that.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(texkiln_cli ${sources})
texkiln_configure_target(texkiln_cli)
target_link_libraries(texkiln_cli PRIVATE
  texkiln_api texkiln_preview texkiln_verify CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(texkiln_cli PROPERTIES
  OUTPUT_NAME texkiln RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Parsing a few words and printing reports need no speed, and their libraries are slow to optimise.
target_compile_options(texkiln_cli PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
# The program that writes the manual links every object but this one.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(WIN32)
  target_sources(texkiln_cli PRIVATE texkiln.rc)
  set_source_files_properties(texkiln.rc PROPERTIES
    OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/texkiln.manifest)
endif()
