// Bakes a heightmap into memory, and prints its size and its highest point.
#include <texkiln/texkiln.h>

#include <algorithm>
#include <iostream>

int main(int argc, char** argv) {
  try {
    auto preset =
        argc > 1 ? texkiln::Preset::from_file(argv[1]) : texkiln::Preset::built_in("dunes");
    preset.set_canvas("size", "129").set_canvas("seed", "7");
    const texkiln::Image height = preset.bake("height");
    std::cout << height.width << 'x' << height.height << ", highest point "
              << *std::max_element(height.samples.begin(), height.samples.end()) << '\n';
  } catch (const texkiln::Error& error) {
    std::cerr << error.what() << '\n';
    return static_cast<int>(error.kind());
  }
  return 0;
}
