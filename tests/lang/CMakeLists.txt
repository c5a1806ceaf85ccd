texkiln_tests(lang SOURCES language_test.cpp values_test.cpp LIBRARIES test_bake)
