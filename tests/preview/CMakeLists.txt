texkiln_tests(preview
  SOURCES command_test.cpp views_test.cpp
  LIBRARIES texkiln_preview texkiln_export test_shell)
