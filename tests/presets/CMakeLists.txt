texkiln_tests(presets SOURCES presets_test.cpp LIBRARIES test_bake)
