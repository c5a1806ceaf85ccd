// Everything that is made from a baked image without an image library, as two hashes.
#pragma once

#include "base/hash.h"
#include "kernels/simd.h"
#include "texkiln/image.h"

namespace texkiln {

struct ImageHashes {
  /// The floats, their next mip level, and their samples as 8 bits with and without dither, 16 bits
  /// and halves. These never change.
  Digest pixels;
  /// Those samples filtered, deflated and summed for PNG. A better encoder may change these.
  Digest bytes;

  /// Adds to `pixels` the image in every block format, and nothing else.
  void add_blocks(const Image& image, Simd simd);

  /// The same for a height, simplified to errors of 0, 0.01 and 0.1.
  void add_triangles(const Image& image, Simd simd);

  /// Throws if the target's CRC is wrong.
  void add(const Image& image, Simd simd);
};

}  // namespace texkiln
