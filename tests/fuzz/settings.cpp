// Fuzzes the values of flags. Each line is KEY=VALUE: a canvas setting, a param, or the output
// path.
#include <cstdint>
#include <string_view>

#include "bake/baker.h"
#include "bake/source.h"
#include "base/number.h"
#include "export/path_pattern.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace texkiln;
  try {
    // For `like`, which may name an image.
    Source source([](const ImageRequest&) { return LoadedImage{{Plane(5, 3)}}; });
    source.load_text(
        "param n = 1 in 0..9; param tint = \"#fff\"; param list = [0, 1]\n"
        "out albedo = tint * (n * fbm(perlin()) + profile(list))",
        "<fuzz>");
    for (const std::string_view line : split({reinterpret_cast<const char*>(bytes), size}, "\n")) {
      const std::size_t equals = line.find('=');
      if (equals == std::string_view::npos) continue;
      const std::string_view key = line.substr(0, equals);
      const std::string_view value = line.substr(equals + 1);
      if (key == "path") {
        [[maybe_unused]] const std::string path = PathPattern(value).fill({});
      } else if (key == "n" || key == "tint" || key == "list") {
        source.set_param(key, value);
      } else {
        source.set_canvas(key, value);
      }
    }
    Baker baker(source.graph(), engine_options({.threads = 1}));
    baker.pass({baker.lower(source.graph().outputs[0])});
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
