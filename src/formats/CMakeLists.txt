# Pictures and meshes as files; the only home of the image libraries. format_table.cpp lists every
# format, with its reader in read/ and its writer in write/. A format is a container; the encoding
# of its samples is in encoding.h, and packer.h turns floats into them.
texkiln_layer(formats USES kernels
  LIBRARIES nlohmann_json::nlohmann_json OpenEXR::OpenEXR PNG::PNG texkiln::stb TIFF::TIFF
    texkiln::tinyexr texkiln::webp ZLIB::ZLIB)
target_compile_definitions(texkiln_formats PRIVATE ZLIB_CONST)
