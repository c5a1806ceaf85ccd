#include "export/image_pass.h"

namespace texkiln {

Pass pass_over_image(const Image& image, Program& program) {
  PassOutput output{.name = "the picture"};
  for (int channel = 0; channel < image.channels; ++channel) {
    output.channels.push_back(program.add(Instruction{op::CopyPixels{&image, channel}}));
  }
  // A pixel's position is its index.
  const auto axis = [](int pixels) { return GridAxis{0, 1, 1, 0, pixels, pixels}; };
  return {.grid = {axis(image.width), axis(image.height), axis(image.depth)},
          .window = {0, 0, image.width, image.height},
          .slices = image.depth,
          .outputs = {output}};
}

}  // namespace texkiln
