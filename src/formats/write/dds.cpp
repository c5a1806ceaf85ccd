// Uncompressed DirectDraw Surface files: a header, and then each mip level's slices, largest level
// first. The names in comments are those of Microsoft's reference.
#include <array>

#include "formats/write/file_sink.h"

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

/// The code implies the size of a pixel, but DevIL needs to be told it.
constexpr PixelFormat coded(std::uint32_t code, std::uint32_t pixel_bits = 0) {
  return {.flags = 0x4, .code = code, .pixel_bits = pixel_bits};  // DDPF_FOURCC
}

class DdsSink final : public FileSink {
 public:
  using FileSink::FileSink;

 private:
  void start() override {
    if (spec().mip_level != 0) return;
    const bool volume = spec().depth > 1;
    Header header;
    header.height = spec().height;
    header.width = spec().width;
    header.pitch = static_cast<std::uint32_t>(row_bytes());
    header.mip_levels = spec().mip_levels;
    header.format = dxgi_format() != 0 ? coded(four_cc("DX10")) : classic_format();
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
    file().write(bytes_of(header));
    if (dxgi_format() == 0) return;
    // DDS_HEADER_DXT10: the format, TEXTURE3D or TEXTURE2D, no flags, one texture, no alpha mode.
    const std::array<std::uint32_t, 5> extension = {dxgi_format(), volume ? 4U : 3U, 0, 1, 0};
    file().write(bytes_of(extension));
  }

  /// More programs read the classic header, so this is 0 unless that has no name for the format.
  [[nodiscard]] std::uint32_t dxgi_format() const {
    if (spec().encoding.bits() != 8) return 0;
    if (spec().type == PixelType::color) return 29;  // R8G8B8A8_UNORM_SRGB
    return packer().channels() == 2 ? 49 : 0;        // R8G8_UNORM
  }

  [[nodiscard]] PixelFormat classic_format() const {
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

std::unique_ptr<FileSink> make_dds_sink(const ImageSpec& spec) {
  return std::make_unique<DdsSink>(spec);
}

}  // namespace texkiln
