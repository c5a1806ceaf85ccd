#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <fmt/format.h>
#include <stb_image.h>
#include <tiffio.h>

#include <array>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "decode.h"

namespace texkiln::test {

Contents decode_with_stb(const std::filesystem::path& path) {
  const char* name = path.c_str();
  const int bytes = stbi_is_hdr(name) != 0 ? 4 : stbi_is_16_bit(name) != 0 ? 2 : 1;
  int width = 0;
  int height = 0;
  int channels = 0;
  const auto load = [&](auto loader) -> void* {
    return loader(name, &width, &height, &channels, 0);
  };
  const std::unique_ptr<void, void (*)(void*)> samples(bytes == 4   ? load(stbi_loadf)
                                                       : bytes == 2 ? load(stbi_load_16)
                                                                    : load(stbi_load),
                                                       stbi_image_free);
  if (!samples) throw std::runtime_error(stbi_failure_reason());
  return {fmt::format("{}x{}x{} {}-bit", width, height, channels, 8 * bytes),
          {static_cast<const char*>(samples.get()),
           static_cast<std::size_t>(width) * height * channels * bytes}};
}

Contents decode_exr(const std::filesystem::path& path) {
  Imf::InputFile file(path.c_str());
  const Imath::Box2i window = file.header().dataWindow();
  Contents contents{fmt::format("{}x{}", window.size().x + 1, window.size().y + 1)};
  const Imf::ChannelList& channels = file.header().channels();
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    std::string plane(sizeof(float) * (window.size().x + 1) * (window.size().y + 1), '\0');
    Imf::FrameBuffer frame;
    frame.insert(channel.name(), Imf::Slice::Make(Imf::FLOAT, plane.data(), window));
    file.setFrameBuffer(frame);
    file.readPixels(window.min.y, window.max.y);
    contents.shape +=
        fmt::format(" {}:{}", channel.name(), channel.channel().type == Imf::HALF ? 16 : 32);
    contents.data += plane;
  }
  return contents;
}

Contents decode_tiff(const std::filesystem::path& path) {
  const std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpen(path.c_str(), "r"), TIFFClose);
  if (!file) throw std::runtime_error("not a TIFF file");
  const auto tag = [&](std::uint32_t name, auto value) {
    TIFFGetFieldDefaulted(file.get(), name, &value);
    return value;
  };
  const std::uint32_t height = tag(TIFFTAG_IMAGELENGTH, std::uint32_t{});
  const bool floats = tag(TIFFTAG_SAMPLEFORMAT, std::uint16_t{}) == SAMPLEFORMAT_IEEEFP;
  Contents contents{fmt::format("{}x{}x{} {}-bit{}", tag(TIFFTAG_IMAGEWIDTH, std::uint32_t{}),
                                height, tag(TIFFTAG_SAMPLESPERPIXEL, std::uint16_t{}),
                                tag(TIFFTAG_BITSPERSAMPLE, std::uint16_t{}),
                                floats ? " float" : "")};
  std::string row(TIFFScanlineSize(file.get()), '\0');
  for (std::uint32_t y = 0; y < height; ++y) {
    if (TIFFReadScanline(file.get(), row.data(), y) != 1) throw std::runtime_error("a bad row");
    contents.data += row;
  }
  return contents;
}

/// The layout is that of Microsoft's DDS_HEADER, with the magic number before it.
Contents decode_dds(const std::filesystem::path& path) {
  const std::string bytes = read_bytes(path);
  std::array<std::uint32_t, 32> header = {};
  if (bytes.size() < sizeof header) throw std::runtime_error("not a DDS file");
  std::memcpy(header.data(), bytes.data(), sizeof header);
  // DDS_PIXELFORMAT, and any DX10 header before the samples, say what the samples mean.
  return {fmt::format("{}x{}, {} slices, {} levels", header[4], header[3], std::max(header[6], 1U),
                      std::max(header[7], 1U)),
          bytes.substr(76, 32) + bytes.substr(sizeof header)};
}

}  // namespace texkiln::test
