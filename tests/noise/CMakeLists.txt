texkiln_tests(noise
  SOURCES formulas_test.cpp fractal_test.cpp math_test.cpp registry_test.cpp
  LIBRARIES test_bake)
# Thousands of tiny bakes, which would spend longer waking threads than working.
set_tests_properties(noise_tests PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)
