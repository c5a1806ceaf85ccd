add_executable(texkiln_cli
  bake.cpp
  case_report.cpp
  check.cpp
  command.cpp
  commands.cpp
  compare.cpp
  engine_flag.cpp
  explain.cpp
  help.cpp
  inspect.cpp
  library_functions.cpp
  main.cpp
  nodes.cpp
  parse.cpp
  presets.cpp
  preview.cpp
  progress_bar.cpp
  sample.cpp
  shape_flags.cpp
  shared_flags.cpp
  terminal.cpp)
texkiln_configure_target(texkiln_cli)
target_link_libraries(texkiln_cli PRIVATE texkiln_tools CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(texkiln_cli PROPERTIES
  OUTPUT_NAME texkiln RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Parsing a few words needs no speed, and CLI11 is slow to optimise.
set_source_files_properties(parse.cpp PROPERTIES COMPILE_OPTIONS -O1)
