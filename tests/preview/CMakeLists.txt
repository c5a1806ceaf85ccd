texkiln_tests(preview
  SOURCES command_test.cpp views_test.cpp
  LIBRARIES texkiln_tools test_shell)
