texkiln_tests(readers
  SOURCES codecs_test.cpp foreign_files.cpp readers_test.cpp
  LIBRARIES texkiln_formats OpenEXR::OpenEXR texkiln::stb PNG::PNG TIFF::TIFF)
if(NOT TEXKILN_STANDALONE)
  target_sources(readers_tests PRIVATE image_node_test.cpp)
  target_link_libraries(readers_tests PRIVATE test_shell)
endif()
