texkiln_tests(materials
  SOURCES instances_test.cpp masks_test.cpp materials_test.cpp shapes_test.cpp
  LIBRARIES test_bake)
