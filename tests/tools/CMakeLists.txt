texkiln_tests(tools
  SOURCES compare_test.cpp inspect_test.cpp
  LIBRARIES texkiln_tools nlohmann_json::nlohmann_json PNG::PNG)
