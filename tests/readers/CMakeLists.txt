texkiln_tests(readers
  SOURCES foreign_files.cpp readers_test.cpp
  LIBRARIES test_shell texkiln_readers OpenEXR::OpenEXR PkgConfig::stb PNG::PNG TIFF::TIFF)
