#include "formats/read/row_source.h"

#include <Imath/half.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/make_error.h"

namespace texkiln {
namespace {

template <class Stored>
void unpack_as(const std::uint8_t* bytes, std::span<double> samples) {
  for (double& sample : samples) {
    Stored stored;
    std::memcpy(static_cast<void*>(&stored), bytes, sizeof stored);
    sample = static_cast<double>(stored);
    bytes += sizeof stored;
  }
}

void unpack_unsigned(const std::uint8_t* bytes, int bits, std::span<double> samples) {
  if (bits == 8) return unpack_as<std::uint8_t>(bytes, samples);
  if (bits == 16) return unpack_as<std::uint16_t>(bytes, samples);
  if (bits == 32) return unpack_as<std::uint32_t>(bytes, samples);
  if (bits == 64) return unpack_as<std::uint64_t>(bytes, samples);
  std::uint64_t window = 0;
  int held = 0;
  for (double& sample : samples) {
    for (; held < bits; held += 8) window = window << 8 | *bytes++;
    held -= bits;
    sample = static_cast<double>(window >> held & ((std::uint64_t{1} << bits) - 1));
  }
}

}  // namespace

double ImageInfo::smallest() const {
  return type == SampleKind::signed_integer ? -std::ldexp(1.0, bits - 1) : 0;
}

double ImageInfo::largest() const {
  return is_float() ? 1 : smallest() + std::ldexp(1.0, bits) - 1;
}

std::string ImageInfo::size_text() const {
  std::string text = fmt::format("{}x{}", width, height);
  if (depth > 1) text += fmt::format("x{}", depth);
  if (mip_levels > 1) text += fmt::format(" with {} mip levels", mip_levels);
  return text;
}

std::string ImageInfo::sample_text() const {
  return fmt::format("{}{}-bit{}", type == SampleKind::signed_integer ? "signed " : "", bits,
                     is_float() ? " float" : "");
}

std::string PixelPlace::text() const {
  std::string text = fmt::format("{},{}", x, y);
  if (z > 0) text += fmt::format(" of slice {}", z);
  if (mip > 0) text += fmt::format(" of mip {}", mip);
  return text;
}

std::vector<Surface> surfaces_of(const ImageInfo& info) {
  std::vector<Surface> surfaces;
  for (int mip = 0; mip < info.mip_levels; ++mip) {
    const auto halved = [&](int side) { return std::max(1, side >> mip); };
    for (int z = 0; z < halved(info.depth); ++z) {
      surfaces.push_back({halved(info.width), halved(info.height), z, mip});
    }
  }
  return surfaces;
}

void unpack_samples(const void* packed, SampleKind type, int bits, std::span<double> samples) {
  const auto* const bytes = static_cast<const std::uint8_t*>(packed);
  switch (type) {
    case SampleKind::unsigned_integer:
      return unpack_unsigned(bytes, bits, samples);
    case SampleKind::signed_integer:
      if (bits == 8) return unpack_as<std::int8_t>(bytes, samples);
      if (bits == 16) return unpack_as<std::int16_t>(bytes, samples);
      if (bits == 64) return unpack_as<std::int64_t>(bytes, samples);
      return unpack_as<std::int32_t>(bytes, samples);
    case SampleKind::floating:
      if (bits == 16) return unpack_as<Imath::half>(bytes, samples);
      if (bits == 32) return unpack_as<float>(bytes, samples);
      return unpack_as<double>(bytes, samples);
  }
}

}  // namespace texkiln
