# Other people's pictures. GDAL, OpenImageIO, ImageMagick, cwebp and optipng write the inputs and
# read the results; cases/ has the few files that they do not readily make.
texkiln_tests(images
  SOURCES files_test.cpp filter_test.cpp inspect_test.cpp maps_test.cpp meaning_test.cpp studio.cpp
  LIBRARIES test_bake test_shell)
