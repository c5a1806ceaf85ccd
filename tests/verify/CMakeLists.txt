texkiln_tests(verify
  SOURCES compare_test.cpp inspect_test.cpp
  LIBRARIES texkiln_verify nlohmann_json::nlohmann_json PNG::PNG)
