#include "formats/packer.h"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "base/exact_math.h"

namespace texkiln {
namespace {

/// The least float whose 8-bit sRGB code is at least `level`.
float srgb_threshold(int level) {
  const auto reaches = [level](float v) { return exact::linear_to_srgb(v) * 255 + 0.5 >= level; };
  auto v = static_cast<float>(exact::srgb_to_linear((level - 0.5) / 255));
  while (reaches(v)) v = std::nextafter(v, -2.0F);
  while (!reaches(v)) v = std::nextafter(v, 2.0F);
  return v;
}

SrgbTable make_srgb_table() {
  SrgbTable table{};
  table.least = srgb_threshold(0);
  int level = 0;
  auto next = std::bit_cast<std::uint32_t>(srgb_threshold(1));
  auto start = std::bit_cast<std::uint32_t>(SrgbTable::kFirst);
  for (std::uint32_t& entry : table.entries) {
    entry = static_cast<std::uint32_t>(level) << 16;
    start += 0x10000;
    if (next < start) {
      entry += start - next;
      next = std::bit_cast<std::uint32_t>(srgb_threshold(++level + 1));
    }
  }
  return table;
}

SampleType sample_type_of(const ImageSpec& spec) {
  if (spec.bits == 32) return SampleType::f32;
  if (spec.bits == 8) return SampleType::u8;
  return stores_floats(spec.format, spec.bits) ? SampleType::f16 : SampleType::u16;
}

int stored_channels(const ImageSpec& spec) {
  int channels = spec.channels;
  if (channels == 1 && spec.grey_as_rgb) channels = 3;
  if (channels == 2 && !traits_of(spec.format).has(FormatTraits::two_channels)) channels = 3;
  // Graphics hardware has no three-channel textures.
  return channels == 3 && spec.format == Format::dds ? 4 : channels;
}

ChannelRule rule_for(const ImageSpec& spec, int channel) {
  ChannelRule rule;
  rule.source = spec.channels == 1 && channel < 3 ? 0 : channel;
  if (rule.source >= spec.channels) {
    rule.source = channel == 3 ? ChannelRule::kOne : ChannelRule::kZero;
  } else if (traits_of(spec.format).has(FormatTraits::mesh)) {
    return rule;
  } else if (spec.type == PixelType::color) {
    rule.srgb = channel < 3;
  } else if (spec.type == PixelType::normal) {
    rule.negate = spec.green_down && channel == 1;
    rule.low = rule.negate ? 1 : -1;
    rule.span = -2 * rule.low;
  } else {
    rule.low = spec.low;
    rule.span = spec.high - spec.low;
  }
  return rule;
}

}  // namespace

Packer::Packer(const ImageSpec& spec) : simd_(spec.simd) {
  packing_.type = sample_type_of(spec);
  packing_.channels = stored_channels(spec);
  packing_.dither = spec.dither;
  packing_.radiance = spec.format == Format::hdr;
  for (int c = 0; c < packing_.channels; ++c) packing_.rules[c] = rule_for(spec, c);
  if (spec.type == PixelType::color && spec.bits == 8) {
    static const SrgbTable table = make_srgb_table();
    packing_.srgb_table = &table;
  }
}

}  // namespace texkiln
