texkiln_tests(raster SOURCES mipmap_test.cpp terrain_test.cpp LIBRARIES texkiln_raster)
