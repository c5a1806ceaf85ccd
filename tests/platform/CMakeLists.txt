texkiln_tests(platform SOURCES platform_test.cpp)
