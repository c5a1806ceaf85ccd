# TEXKILN_STANDALONE: every program is linked statically, and so needs nothing installed. The
# libraries that Debian does not supply come from scripts/lib/static-libraries, through
# CMAKE_PREFIX_PATH. Include this before looking for any library.

set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
add_link_options(-static LINKER:--gc-sections)

# glibc's iconv loads a module for each encoding, even in a static program.
set(Iconv_IS_BUILT_IN OFF)

# A static libtiff does not name the libraries of its codecs.
find_package(TIFF REQUIRED)
foreach(codec webp zstd lzma Lerc jpeg deflate z)
  find_library(TEXKILN_CODEC_${codec} ${codec} REQUIRED)
  target_link_libraries(TIFF::TIFF INTERFACE ${TEXKILN_CODEC_${codec}})
endforeach()
