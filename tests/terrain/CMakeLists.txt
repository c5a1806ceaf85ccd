texkiln_tests(terrain
  SOURCES commands_test.cpp corridors_test.cpp gullies_test.cpp points_test.cpp simulations_test.cpp
  LIBRARIES test_bake test_shell)
