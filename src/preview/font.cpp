#include "preview/font.h"

#include <stb_easy_font.h>

#include <array>
#include <string>

namespace texkiln {

std::vector<Rect> letter_strokes(std::string_view text) {
  std::string ascii;
  for (const unsigned char byte : text.substr(0, 1024)) {
    const bool continues_a_character = (byte & 0xc0U) == 0x80U;
    if (!continues_a_character) ascii += byte >= ' ' && byte <= '~' ? static_cast<char>(byte) : '?';
  }

  struct Corner {
    float x, y, z;
    std::array<unsigned char, 4> color;
  };
  constexpr std::size_t kMostStrokesInALetter = 16;
  std::vector<std::array<Corner, 4>> quads(kMostStrokesInALetter * ascii.size());
  quads.resize(stb_easy_font_print(0, 0, ascii.data(), nullptr, quads.data(),
                                   static_cast<int>(quads.size() * sizeof(quads[0]))));

  std::vector<Rect> strokes;
  strokes.reserve(quads.size());
  for (const auto& quad : quads) {
    strokes.push_back({static_cast<int>(quad[0].x), static_cast<int>(quad[0].y),
                       static_cast<int>(quad[2].x - quad[0].x),
                       static_cast<int>(quad[2].y - quad[0].y)});
  }
  return strokes;
}

}  // namespace texkiln
