texkiln_layer(formats
  SOURCES
    font.cpp format.cpp output_file.cpp packer.cpp temporary_file.cpp writer.cpp
    write/csv.cpp write/dds.cpp write/deflate.cpp write/exr.cpp write/glb.cpp write/huffman.cpp
    write/obj.cpp write/png_fast.cpp write/png_sink.cpp write/png_small.cpp write/raw.cpp
    write/stb.cpp write/tiff.cpp
  USES kernels
  LIBRARIES PkgConfig::stb TIFF::TIFF tinyexr::tinyexr ZLIB::ZLIB)
