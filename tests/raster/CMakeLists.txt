texkiln_tests(raster SOURCES drainage_test.cpp mipmap_test.cpp terrain_test.cpp LIBRARIES texkiln_raster)
