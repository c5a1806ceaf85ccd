// The file formats that texkiln writes, and what each can hold.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "texkiln/image.h"

namespace texkiln {

enum class Format { png, exr, r16, raw, r8, r32, csv, tga, jpeg, bmp, hdr, tiff, dds, glb, obj };

struct FormatTraits {
  enum Feature : unsigned {
    headerless = 1U << 0,  ///< Nothing but samples.
    volume = 1U << 1,      ///< One file holds every slice.
    mips = 1U << 2,        ///< One file holds a mip chain.
    lossy = 1U << 3,       ///< A reader does not get the packed samples back.
    mesh = 1U << 4,
    two_channels = 1U << 5,  ///< Without it, two channels are stored as R and G, with B = 0.
    four_channels = 1U << 6,
  };

  std::string_view name;       ///< As `--format` spells it.
  std::string_view extension;  ///< The usual one, with its dot.
  std::array<int, 3> bits;     ///< Allowed bits per sample, rising, and then zeros.
  int default_bits;
  int height_bits;  ///< The default for a number named `height`.
  int float_bits;   ///< Samples of this many bits or more are floats; 0 if none are.
  unsigned features;
  int max_side;       ///< In pixels.
  double max_pixels;  ///< Of one file.

  [[nodiscard]] bool has(Feature feature) const { return (features & feature) != 0; }
};

const FormatTraits& traits_of(Format format);
inline std::string_view name_of(Format format) { return traits_of(format).name; }
inline std::string_view extension_of(Format format) { return traits_of(format).extension; }

/// The names of the formats that have all of `features`.
std::vector<std::string> format_names(unsigned features = 0);

/// Both take any case, and either of jpg and jpeg or tif and tiff. Anything else is an error.
Format format_from_name(std::string_view name);
Format format_from_path(const std::filesystem::path& path);

/// The bits per sample of an output: `asked` if the format takes it, or else the default.
int resolve_bits(Format format, PixelType type, bool named_height, std::optional<int> asked);

/// Whether samples are stored as computed, so that a range and dither have no effect.
bool stores_floats(Format format, int bits);

}  // namespace texkiln
