// DirectDraw Surface files: a header, and then each mip level's slices, largest level first. A
// cube has one such chain for each face.
// The names in comments are those of Microsoft's reference.
#include <array>

#include "formats/write/dds.h"
#include "formats/write/texture_sink.h"

namespace texkiln {
namespace {

constexpr std::uint32_t four_cc(std::string_view text) {
  return text[0] | text[1] << 8 | text[2] << 16 | text[3] << 24;
}

struct PixelFormat {  // DDS_PIXELFORMAT
  std::uint32_t size = 32;
  std::uint32_t flags = 0;
  std::uint32_t code = 0;
  std::uint32_t pixel_bits = 0;
  std::array<std::uint32_t, 4> masks = {};
};

struct Header {  // The magic number and DDS_HEADER
  std::uint32_t magic = four_cc("DDS ");
  std::uint32_t size = 124;
  std::uint32_t flags = 0x100F;  // DDSD_CAPS, _HEIGHT, _WIDTH, _PITCH and _PIXELFORMAT
  std::uint32_t height = 0;
  std::uint32_t width = 0;
  std::uint32_t pitch = 0;
  std::uint32_t depth = 0;
  std::uint32_t mip_levels = 0;
  std::array<std::uint32_t, 11> reserved = {};
  PixelFormat format;
  std::array<std::uint32_t, 5> caps = {0x1000};  // DDSCAPS_TEXTURE
};
static_assert(sizeof(Header) == 128);

using Extension = std::array<std::uint32_t, 5>;  // DDS_HEADER_DXT10

/// The code implies the size of a pixel, but DevIL needs to be told it.
constexpr PixelFormat coded(std::uint32_t code, std::uint32_t pixel_bits = 0) {
  return {.flags = 0x4, .code = code, .pixel_bits = pixel_bits};  // DDPF_FOURCC
}

class DdsSink final : public TextureSink {
 public:
  using TextureSink::TextureSink;

 private:
  [[nodiscard]] std::uint64_t level_offset(int level) const override {
    std::uint64_t offset = sizeof(Header) + (has_extension() ? sizeof(Extension) : 0);
    for (int before = 0; before < level; ++before) offset += level_bytes(before) / faces();
    return offset;
  }

  [[nodiscard]] std::uint64_t face_stride() const override {
    return level_offset(spec().mip_levels) - level_offset(0);
  }

  void write_header() override {
    const bool volume = is_volume();
    Header header;
    header.height = spec().height;
    header.width = spec().width;
    header.pitch = static_cast<std::uint32_t>(row_bytes());
    header.mip_levels = spec().mip_levels;
    header.format = has_extension() ? coded(four_cc("DX10")) : classic_format();
    if (spec().encoding.in_blocks()) {
      header.flags ^= 0x80008;  // DDSD_LINEARSIZE in place of DDSD_PITCH
      header.pitch = static_cast<std::uint32_t>(level_bytes(0) / spec().depth);
    }
    if (spec().mip_levels > 1) {
      header.flags |= 0x20000;     // DDSD_MIPMAPCOUNT
      header.caps[0] |= 0x400008;  // DDSCAPS_MIPMAP and _COMPLEX
    }
    if (volume) {
      header.depth = spec().depth;
      header.flags |= 0x800000;    // DDSD_DEPTH
      header.caps[0] |= 0x8;       // DDSCAPS_COMPLEX
      header.caps[1] |= 0x200000;  // DDSCAPS2_VOLUME
    }
    if (spec().is_cube) {
      header.caps[0] |= 0x8;
      header.caps[1] |= 0xFE00;  // DDSCAPS2_CUBEMAP, and all six faces
    }
    file().write(bytes_of(header));
    if (!has_extension()) return;
    // The format, TEXTURE3D or TEXTURE2D, TEXTURECUBE or no flags, one texture, no alpha mode.
    const Extension extension = {gpu_format().dxgi, volume ? 4U : 3U, spec().is_cube ? 4U : 0U, 1,
                                 0};
    file().write(bytes_of(extension));
  }

  [[nodiscard]] bool has_extension() const { return has_dx10_header(spec()); }

  [[nodiscard]] PixelFormat classic_format() const {
    if (spec().encoding.in_blocks()) return coded(four_cc(gpu_format().four_cc));
    const int channels = packer().channels();
    const auto bits = static_cast<std::uint32_t>(spec().encoding.bits());
    // D3DFMT_R32F, _G32R32F and _A32B32G32R32F; _A16B16G16R16
    if (bits == 32) return coded(114 + channels / 2, bits * channels);
    if (bits == 16 && channels == 4) return coded(36, 64);
    // DDPF_LUMINANCE; DDPF_RGB; DDPF_RGB and _ALPHAPIXELS
    PixelFormat format = {.flags = channels == 1   ? 0x20000U
                                   : channels == 2 ? 0x40U
                                                   : 0x41U,
                          .pixel_bits = bits * channels};
    for (int c = 0; c < channels; ++c) format.masks[c] = ((1U << bits) - 1) << (c * bits);
    return format;
  }
};

}  // namespace

bool has_dx10_header(const ImageSpec& spec) {
  if (!spec.options.dds_header.empty()) return spec.options.dds_header == "dx10";
  const GpuFormat& format = gpu_format_of(spec);
  return format.srgb || format.encoding.codec == Codec::bc7 ||
         (format.encoding == kUint8 && format.channels == 2);
}

std::unique_ptr<FileSink> make_dds_sink(const ImageSpec& spec) {
  return std::make_unique<DdsSink>(spec);
}

}  // namespace texkiln
