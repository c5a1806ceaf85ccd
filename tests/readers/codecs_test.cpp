// libtiff's build leaves out, in silence, each codec whose library it does not find.
#include <tiffio.h>

#include "support/catch.h"

namespace texkiln::test {
namespace {

// It runs only when asked for, since another system's libtiff may well have fewer.
TEST_CASE("an archive has every TIFF codec that Debian's libtiff has, but JBIG", "[.][archive]") {
  for (const int codec :
       {COMPRESSION_ADOBE_DEFLATE, COMPRESSION_CCITTFAX3, COMPRESSION_CCITTFAX4,
        COMPRESSION_CCITTRLE, COMPRESSION_CCITTRLEW, COMPRESSION_DEFLATE, COMPRESSION_JPEG,
        COMPRESSION_LERC, COMPRESSION_LZMA, COMPRESSION_LZW, COMPRESSION_NEXT, COMPRESSION_OJPEG,
        COMPRESSION_PACKBITS, COMPRESSION_PIXARLOG, COMPRESSION_SGILOG, COMPRESSION_SGILOG24,
        COMPRESSION_THUNDERSCAN, COMPRESSION_WEBP, COMPRESSION_ZSTD}) {
    CAPTURE(codec);
    CHECK(TIFFIsCODECConfigured(static_cast<std::uint16_t>(codec)) == 1);
  }
}

}  // namespace
}  // namespace texkiln::test
