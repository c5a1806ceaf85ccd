#include "formats/writer.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/make_error.h"
#include "base/suggest.h"
#include "formats/write/file_sink.h"

namespace texkiln {
namespace {

void validate_size(const ImageSpec& spec, const Format& format) {
  const int least = format.has(Format::mesh) ? 2 : 1;
  if (spec.width < least || spec.height < least || spec.depth < 1) {
    throw bad_input("{0} needs at least {1}x{1} pixels, not {2}x{3}", format.name, least,
                    spec.width, spec.height);
  }
  if (spec.depth > 1 && !format.has(Format::volume)) {
    throw bad_input("{} cannot hold a volume; put {{z}} in the file name, or write {}", format.name,
                    one_of(format_names(Format::volume)));
  }
  const int longest = std::max({spec.width, spec.height, spec.depth});
  const std::string_view remedy = format.has(Format::mesh)
                                      ? "lower --size, or cut it up with --tiles"
                                      : "cut it up with --tiles, or choose another format";
  if (longest > format.writing.max_side) {
    throw bad_input("{} holds at most {} pixels a side, not {}; {}", format.name,
                    format.writing.max_side, longest, remedy);
  }
  if (static_cast<double>(spec.width) * spec.height * spec.depth > format.writing.max_pixels) {
    throw bad_input("{0} holds at most as many pixels as {1:.0f}x{1:.0f}{2}, not {3}x{4}; {5}",
                    format.name, std::sqrt(format.writing.max_pixels),
                    format.name == "glb" ? " (4 GiB)" : "", spec.width, spec.height, remedy);
  }
  if (spec.mip_levels > 1 && !format.has(Format::mips)) {
    throw bad_input("{} cannot hold mips; put {{mip}} in the file name, or write {}", format.name,
                    one_of(format_names(Format::mips)));
  }
  const int levels_left = spec.mip_levels - spec.mip_level;
  if (spec.mip_level < 0 || levels_left < 1 ||
      levels_left > static_cast<int>(std::bit_width(static_cast<unsigned>(longest)))) {
    throw bad_input("{}x{} cannot be level {} of {} mips", spec.width, spec.height, spec.mip_level,
                    spec.mip_levels);
  }
}

void validate_samples(const ImageSpec& spec, const Format& format) {
  choose_encoding(format, spec.encoding.bits());
  if (format.has(Format::mesh)) {
    if (spec.channels != 4) throw bad_input("{} needs a height and its normal", format.name);
    return;
  }
  if (spec.channels < 1 || spec.channels > 4) {
    throw bad_input("a pixel has 1 to 4 channels, not {}", spec.channels);
  }
  if (spec.channels == 4 && !format.has(Format::four_channels)) {
    throw bad_input(
        "{} cannot hold {}; write {}, or keep three channels with rgb(c.r, c.g, c.b) or pack",
        format.name, spec.type == PixelType::color ? "alpha" : "a fourth channel",
        format.has(Format::radiance) ? "exr" : "png or tga");
  }
  const double span = spec.high - spec.low;
  if (!spec.encoding.is_float() && (!std::isfinite(span) || span == 0)) {
    throw bad_input("the range {}..{} needs two different, finite ends", spec.low, spec.high);
  }
}

std::unique_ptr<FileSink> make_sink(const ImageSpec& spec) {
  validate(spec);
  return spec.format->writing.make_sink(spec);
}

}  // namespace

void validate(const ImageSpec& spec) {
  const Format& format = *spec.format;
  validate_size(spec, format);
  validate_samples(spec, format);
  if (spec.bottom_up && !format.has(Format::headerless)) {
    throw bad_input("{} cannot be written bottom row first; write {}", format.name,
                    one_of(format_names(Format::headerless)));
  }
}

BandLayout layout_of(const ImageSpec& spec) { return make_sink(spec)->layout(); }

std::unique_ptr<BandSink> make_writer(const ImageSpec& spec, OutputFile& file) {
  std::unique_ptr<FileSink> sink = make_sink(spec);
  sink->open(file);
  return sink;
}

}  // namespace texkiln
