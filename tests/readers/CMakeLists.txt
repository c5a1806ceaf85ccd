texkiln_tests(readers
  SOURCES foreign_files.cpp readers_test.cpp
  LIBRARIES texkiln_readers OpenEXR::OpenEXR PkgConfig::stb PNG::PNG TIFF::TIFF)
