texkiln_tests(readers
  SOURCES foreign_files.cpp readers_test.cpp
  LIBRARIES test_shell texkiln_formats OpenEXR::OpenEXR texkiln::stb PNG::PNG TIFF::TIFF)
