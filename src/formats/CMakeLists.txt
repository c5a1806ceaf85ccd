texkiln_layer(formats
  SOURCES
    format.cpp output_file.cpp packer.cpp temporary_file.cpp writer.cpp
    write/csv.cpp write/deflate.cpp write/huffman.cpp write/png_fast.cpp write/png_sink.cpp
    write/raw.cpp
  USES kernels
  LIBRARIES PkgConfig::stb TIFF::TIFF tinyexr::tinyexr ZLIB::ZLIB)
