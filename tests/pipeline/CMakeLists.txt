texkiln_tests(pipeline
  SOURCES batch_test.cpp check_test.cpp export_test.cpp notes_test.cpp
  LIBRARIES test_shell texkiln_export nlohmann_json::nlohmann_json)
