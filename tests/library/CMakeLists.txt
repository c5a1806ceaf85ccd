texkiln_tests(library SOURCES library_test.cpp LIBRARIES test_bake test_shell)
