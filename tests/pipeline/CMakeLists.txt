texkiln_tests(pipeline
  SOURCES check_test.cpp export_test.cpp
  LIBRARIES test_shell nlohmann_json::nlohmann_json)
