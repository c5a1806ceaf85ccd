texkiln_tests(export
  SOURCES blocks_test.cpp engines_test.cpp meshes_test.cpp mips_test.cpp
  LIBRARIES test_shell texkiln_export texkiln::stb nlohmann_json::nlohmann_json)
