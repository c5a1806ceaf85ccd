#include "formats/format.h"

#include <algorithm>
#include <limits>

#include "base/make_error.h"
#include "base/suggest.h"

namespace texkiln {
namespace {

using enum FormatTraits::Feature;

constexpr unsigned kAnyChannels = two_channels | four_channels;
constexpr unsigned kRaw = headerless | volume | kAnyChannels;

constexpr int kAnySide = std::numeric_limits<int>::max();
constexpr double kAnyPixels = 0x1p56;  // So that a file's size fits 63 bits.
// libpng refuses more by default, and a band of such rows keeps within tinyexr's and zlib's ints.
constexpr int kLongSide = 1'000'000;
// stb_image_write counts the bytes of an RGBA picture in an int.
constexpr double kStbPixels = 23170.0 * 23170.0;
// A .glb file gives its length in 32 bits, and takes 56 bytes a vertex.
constexpr double kGlbPixels = 8757.0 * 8757.0;

// In the order of Format.
constexpr std::array<FormatTraits, 15> kTraits = {{
    {"png", ".png", {8, 16}, 8, 16, 0, four_channels, kLongSide, kAnyPixels},
    {"exr", ".exr", {16, 32}, 32, 32, 16, four_channels, kLongSide, kAnyPixels},
    {"r16", ".r16", {16}, 16, 16, 0, kRaw, kAnySide, kAnyPixels},
    {"raw", ".raw", {8, 16}, 16, 16, 0, kRaw, kAnySide, kAnyPixels},
    {"r8", ".r8", {8}, 8, 8, 0, kRaw, kAnySide, kAnyPixels},
    {"r32", ".r32", {32}, 32, 32, 32, kRaw, kAnySide, kAnyPixels},
    {"csv", ".csv", {32}, 32, 32, 32, volume | kAnyChannels, kAnySide, kAnyPixels},
    {"tga", ".tga", {8}, 8, 8, 0, four_channels, 65535, kStbPixels},
    {"jpeg", ".jpg", {8}, 8, 8, 0, lossy, 65500, kStbPixels},
    {"bmp", ".bmp", {8}, 8, 8, 0, four_channels, 65535, kStbPixels},
    {"hdr", ".hdr", {32}, 32, 32, 32, lossy, 65535, kStbPixels},
    {"tiff", ".tif", {8, 16, 32}, 8, 16, 32, four_channels, kLongSide, kAnyPixels},
    {"dds", ".dds", {8, 16, 32}, 8, 16, 32, volume | mips | kAnyChannels, kLongSide, kAnyPixels},
    {"glb", ".glb", {32}, 32, 32, 32, mesh | four_channels, kLongSide, kGlbPixels},
    {"obj", ".obj", {32}, 32, 32, 32, mesh | four_channels, kLongSide, kAnyPixels},
}};

std::optional<Format> find_format(std::string_view lower_name) {
  for (std::size_t i = 0; i < kTraits.size(); ++i) {
    if (lower_name == kTraits[i].name || lower_name == kTraits[i].extension.substr(1)) {
      return static_cast<Format>(i);
    }
  }
  return std::nullopt;
}

bool takes_bits(const FormatTraits& traits, int bits) {
  return bits > 0 && std::find(traits.bits.begin(), traits.bits.end(), bits) != traits.bits.end();
}

}  // namespace

const FormatTraits& traits_of(Format format) { return kTraits[static_cast<std::size_t>(format)]; }

std::vector<std::string> format_names(unsigned features) {
  std::vector<std::string> names;
  for (const FormatTraits& traits : kTraits) {
    if ((traits.features & features) == features) names.emplace_back(traits.name);
  }
  return names;
}

Format format_from_name(std::string_view name) {
  const std::string lower = lower_case(name.starts_with('.') ? name.substr(1) : name);
  if (const auto format = find_format(lower)) return *format;
  throw bad_input("there is no format `{}`; {}", name, suggest_or_list(lower, format_names()));
}

Format format_from_path(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension.size() < 2) {
    throw bad_input("`{}` has no extension; add one such as .png, or give --format", path.string());
  }
  const std::string name = extension.substr(1);
  if (const auto format = find_format(name)) return *format;
  throw bad_input("`{}`: there is no format `{}`; {}", path.string(), name,
                  suggest_or_list(name, format_names()));
}

int resolve_bits(Format format, PixelType type, bool named_height, std::optional<int> asked) {
  const FormatTraits& traits = traits_of(format);
  if (!asked) {
    return named_height && type == PixelType::number ? traits.height_bits : traits.default_bits;
  }
  if (takes_bits(traits, *asked)) return *asked;

  std::vector<std::string> allowed;
  for (const int bits : traits.bits) {
    if (bits != 0) allowed.push_back(std::to_string(bits));
  }
  std::vector<std::string> others;
  for (const FormatTraits& other : kTraits) {
    if (takes_bits(other, *asked) && !other.has(mesh)) others.emplace_back(other.name);
  }
  throw bad_input("{} takes --bits {}, not {}{}", traits.name, one_of(allowed), *asked,
                  others.empty() ? "" : "; for that, write " + one_of(others));
}

bool stores_floats(Format format, int bits) {
  const int least = traits_of(format).float_bits;
  return least != 0 && bits >= least;
}

}  // namespace texkiln
