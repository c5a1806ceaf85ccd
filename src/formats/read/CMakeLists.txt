texkiln_layer(readers
  SOURCES csv.cpp dds.cpp exr.cpp input_file.cpp load_image.cpp open_image.cpp packed.cpp png.cpp
          row_source.cpp stb.cpp tiff.cpp upright.cpp
  USES base
  LIBRARIES OpenEXR::OpenEXR PkgConfig::stb PNG::PNG TIFF::TIFF)
