#include "export/image_pass.h"

namespace texkiln {

Pass pass_over_image(const Image& image, Program& program) {
  PassOutput output{.name = "the picture"};
  for (int channel = 0; channel < image.channels; ++channel) {
    output.channels.push_back(program.add({
        .name = "pixels",
        .digest = digest_of(program.size()),  // No two pictures are taken for the same.
        .run =
            [&image, channel](const Call& call) {
              const Block& block = call.block;
              for (int y = 0; y < block.height; ++y) {
                const float* from = &image.samples[image.index(static_cast<int>(block.x[0]),
                                                               static_cast<int>(block.y[y]),
                                                               static_cast<int>(block.z))];
                for (int x = 0; x < block.width; ++x) {
                  call.out.row(y)[x] = from[x * image.channels + channel];
                }
              }
            },
    }));
  }
  // A pixel's position is its index.
  const auto axis = [](int pixels) { return GridAxis{0, 1, 1, 0, pixels, pixels}; };
  return {.grid = {axis(image.width), axis(image.height), axis(image.depth)},
          .window = {0, 0, image.width, image.height},
          .slices = image.depth,
          .outputs = {output}};
}

}  // namespace texkiln
