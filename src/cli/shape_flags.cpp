#include "cli/shape_flags.h"

#include "graph/canvas.h"

namespace texkiln {

FlagGroup shape_flags() {
  return {
      "Files with no header (r8, r16, raw, r32 and csv)",
      {{"--size", "N|WxH|WxHxD",
        "Their pixels. Default: those of the file compared with, or a square."},
       {"--channels", "N", "Samples in a pixel. Default 1.", {"1", "2", "3", "4"}},
       {"--bits",
        "8|16|32",
        "Bits in a sample of a .raw file; 32 are floats. Default 16.",
        {"8", "16", "32"}},
       {"--endian", "little|big", "The order of their bytes. Default little.", {"little", "big"}}}};
}

RawShape read_shape(const CommandLine& line) {
  RawShape shape;
  shape.channels = line.whole("--channels", 1, 4).value_or(shape.channels);
  shape.raw_bits = line.whole("--bits", 8, 32).value_or(shape.raw_bits);
  shape.big_endian = line.text("--endian") == "big";
  if (line.has("--size")) {
    Canvas canvas;
    canvas.set("size", line.text("--size"));
    shape.width = canvas.width;
    shape.height = canvas.height;
    shape.depth = canvas.depth;
  }
  return shape;
}

}  // namespace texkiln
