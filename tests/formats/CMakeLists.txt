find_package(DevIL REQUIRED)
texkiln_tests(writers
  SOURCES output_file_test.cpp packer_test.cpp png_writer_test.cpp writer_test.cpp
  LIBRARIES test_shell texkiln_formats DevIL::IL nlohmann_json::nlohmann_json OpenEXR::OpenEXR
            texkiln::stb PNG::PNG TIFF::TIFF ZLIB::ZLIB)
