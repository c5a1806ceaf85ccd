// TGA, JPEG, BMP and Radiance HDR through stb_image_write, which needs the whole picture at once.
#include <stb_image_write.h>

#include "base/make_error.h"
#include "formats/write/callback_guard.h"
#include "formats/write/file_sink.h"

namespace texkiln {
namespace {

/// Above 90, stb keeps colour at full resolution, which normals and packed data need.
constexpr int kJpegQuality = 95;

class StbSink final : public FileSink {
 public:
  using FileSink::FileSink;

  [[nodiscard]] BandLayout layout() const override {
    BandLayout layout = FileSink::layout();
    layout.held_bytes = static_cast<double>(row_bytes() * spec().height);
    return layout;
  }

  void write(const EncodedBand& encoded) override {
    std::memcpy(&picture_[encoded.first_row * row_bytes()], encoded.bytes.data(),
                encoded.bytes.size());
  }

  void finish() override {
    const bool encoded = encode_picture() != 0;
    picture_ = Bytes();
    guard_.rethrow();
    if (!encoded) throw resource_error("cannot encode `{}`", file().path().string());
  }

 private:
  void start() override { picture_.resize(row_bytes() * spec().height); }

  static void take(void* context, void* bytes, int size) {
    auto& sink = *static_cast<StbSink*>(context);
    sink.guard_.run([&] {
      sink.file().write({static_cast<const std::uint8_t*>(bytes), static_cast<std::size_t>(size)});
    });
  }

  int encode_picture() {
    const int width = spec().width;
    const int height = spec().height;
    const int channels = packer().channels();
    const void* pixels = picture_.data();
    const std::string_view format = spec().format->name;
    if (format == "tga") return stbi_write_tga_to_func(take, this, width, height, channels, pixels);
    if (format == "bmp") return stbi_write_bmp_to_func(take, this, width, height, channels, pixels);
    if (format == "jpeg") {
      return stbi_write_jpg_to_func(take, this, width, height, channels, pixels, kJpegQuality);
    }
    return stbi_write_hdr_to_func(take, this, width, height, channels,
                                  static_cast<const float*>(pixels));
  }

  Bytes picture_;
  CallbackGuard guard_;
};

}  // namespace

std::unique_ptr<FileSink> make_stb_sink(const ImageSpec& spec) {
  return std::make_unique<StbSink>(spec);
}

}  // namespace texkiln
