#include "formats/writer.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/make_error.h"
#include "base/suggest.h"
#include "formats/write/file_sink.h"

namespace texkiln {
namespace {

using enum FormatTraits::Feature;

void validate_size(const ImageSpec& spec, const FormatTraits& traits) {
  const int least = traits.has(mesh) ? 2 : 1;
  if (spec.width < least || spec.height < least || spec.depth < 1) {
    throw bad_input("{0} needs at least {1}x{1} pixels, not {2}x{3}", traits.name, least,
                    spec.width, spec.height);
  }
  if (spec.depth > 1 && !traits.has(volume)) {
    throw bad_input("{} cannot hold a volume; put {{z}} in the file name, or write {}", traits.name,
                    one_of(format_names(volume)));
  }
  const int longest = std::max({spec.width, spec.height, spec.depth});
  const std::string_view remedy = traits.has(mesh)
                                      ? "lower --size, or cut it up with --tiles"
                                      : "cut it up with --tiles, or choose another format";
  if (longest > traits.max_side) {
    throw bad_input("{} holds at most {} pixels a side, not {}; {}", traits.name, traits.max_side,
                    longest, remedy);
  }
  if (static_cast<double>(spec.width) * spec.height * spec.depth > traits.max_pixels) {
    throw bad_input("{0} holds at most as many pixels as {1:.0f}x{1:.0f}{2}, not {3}x{4}; {5}",
                    traits.name, std::sqrt(traits.max_pixels),
                    spec.format == Format::glb ? " (4 GiB)" : "", spec.width, spec.height, remedy);
  }
  if (spec.mip_levels > 1 && !traits.has(mips)) {
    throw bad_input("{} cannot hold mips; put {{mip}} in the file name, or write {}", traits.name,
                    one_of(format_names(mips)));
  }
  const int levels_left = spec.mip_levels - spec.mip_level;
  if (spec.mip_level < 0 || levels_left < 1 ||
      levels_left > static_cast<int>(std::bit_width(static_cast<unsigned>(longest)))) {
    throw bad_input("{}x{} cannot be level {} of {} mips", spec.width, spec.height, spec.mip_level,
                    spec.mip_levels);
  }
}

void validate_samples(const ImageSpec& spec, const FormatTraits& traits) {
  resolve_bits(spec.format, spec.type, false, spec.bits);
  if (traits.has(mesh)) {
    if (spec.channels != 4) throw bad_input("{} needs a height and its normal", traits.name);
    return;
  }
  if (spec.channels < 1 || spec.channels > 4) {
    throw bad_input("a pixel has 1 to 4 channels, not {}", spec.channels);
  }
  if (spec.channels == 4 && !traits.has(four_channels)) {
    throw bad_input(
        "{} cannot hold {}; write {}, or keep three channels with rgb(c.r, c.g, c.b) or pack",
        traits.name, spec.type == PixelType::color ? "alpha" : "a fourth channel",
        spec.format == Format::hdr ? "exr" : "png or tga");
  }
  const double span = spec.high - spec.low;
  if (!stores_floats(spec.format, spec.bits) && (!std::isfinite(span) || span == 0)) {
    throw bad_input("the range {}..{} needs two different, finite ends", spec.low, spec.high);
  }
}

std::unique_ptr<FileSink> make_sink(const ImageSpec& spec) {
  validate(spec);
  switch (spec.format) {
    case Format::png:
      return make_png_sink(spec);
    case Format::r16:
    case Format::raw:
    case Format::r8:
    case Format::r32:
      return make_raw_sink(spec);
    case Format::csv:
      return make_csv_sink(spec);
    case Format::exr:
      return make_exr_sink(spec);
    case Format::tga:
    case Format::jpeg:
    case Format::bmp:
    case Format::hdr:
      return make_stb_sink(spec);
    case Format::tiff:
      return make_tiff_sink(spec);
    case Format::dds:
      return make_dds_sink(spec);
    case Format::glb:
      return make_glb_sink(spec);
    case Format::obj:
      return make_obj_sink(spec);
  }
  throw bad_input("there is no such format");
}

}  // namespace

void validate(const ImageSpec& spec) {
  const FormatTraits& traits = traits_of(spec.format);
  validate_size(spec, traits);
  validate_samples(spec, traits);
  if (spec.bottom_up && !traits.has(headerless)) {
    throw bad_input("{} cannot be written bottom row first; write {}", traits.name,
                    one_of(format_names(headerless)));
  }
}

BandLayout layout_of(const ImageSpec& spec) { return make_sink(spec)->layout(); }

std::unique_ptr<BandSink> make_writer(const ImageSpec& spec, OutputFile& file) {
  std::unique_ptr<FileSink> sink = make_sink(spec);
  sink->open(file);
  return sink;
}

}  // namespace texkiln
