// TIFF through libtiff, a strip for each band. `small` is Deflate with a predictor, done here and
// not by libtiff so that bands are compressed in parallel.
#include <tiffio.h>
#include <zlib.h>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <new>

#include "base/make_error.h"
#include "formats/geotiff.h"
#include "formats/write/callback_guard.h"
#include "formats/write/file_sink.h"

namespace texkiln {
namespace {

/// Predictor 2: each sample less the one a pixel to its left.
template <class Sample>
void subtract_left(const std::uint8_t* row, std::size_t size, std::size_t pixel_bytes,
                   std::uint8_t* to) {
  std::memcpy(to, row, pixel_bytes);
  for (std::size_t at = pixel_bytes; at < size; at += sizeof(Sample)) {
    const auto difference =
        static_cast<Sample>(read_as<Sample>(row + at) - read_as<Sample>(row + at - pixel_bytes));
    std::memcpy(to + at, &difference, sizeof(difference));
  }
}

/// Predictor 3 (Adobe's TIFF Technical Note 3): the floats' bytes gathered by significance, highest
/// first, and then each less the one a pixel before.
void subtract_left_of_floats(const std::uint8_t* row, std::size_t size, std::size_t pixel_bytes,
                             std::uint8_t* to) {
  const std::size_t samples = size / sizeof(float);
  const std::size_t channels = pixel_bytes / sizeof(float);
  for (std::size_t byte = 0; byte < sizeof(float); ++byte) {
    for (std::size_t i = 0; i < samples; ++i) to[byte * samples + i] = row[4 * i + 3 - byte];
  }
  for (std::size_t at = size - 1; at >= channels; --at) {
    to[at] = static_cast<std::uint8_t>(to[at] - to[at - channels]);
  }
}

class TiffSink final : public FileSink {
 public:
  using FileSink::FileSink;
  ~TiffSink() override {
    abandoned_ = true;
    if (tiff_ != nullptr) TIFFCleanup(tiff_);
  }

  [[nodiscard]] BandLayout layout() const override {
    BandLayout layout = FileSink::layout();
    if (compressed()) layout.encoded_pixel_bytes *= 2;
    return layout;
  }

  void encode(const Band& band, EncodedBand& encoded) const override {
    if (!compressed()) return FileSink::encode(band, encoded);
    const auto predict = spec().encoding.bits() == 8    ? subtract_left<std::uint8_t>
                         : spec().encoding.bits() == 16 ? subtract_left<std::uint16_t>
                                                        : subtract_left_of_floats;
    Bytes predicted(band.row_count * row_bytes());
    for (std::size_t at = 0; at < predicted.size(); at += row_bytes()) {
      predict(band.rows + at, row_bytes(), packer().pixel_bytes(), &predicted[at]);
    }
    const auto length = static_cast<uLong>(predicted.size());
    uLongf size = compressBound(length);
    encoded.bytes.resize(size);
    if (compress(encoded.bytes.data(), &size, predicted.data(), length) != Z_OK) {
      throw std::bad_alloc();
    }
    encoded.bytes.resize(size);
  }

  void write(const EncodedBand& encoded) override {
    const auto strip = static_cast<std::uint32_t>(encoded.first_row / rows_per_band());
    const auto size = static_cast<tmsize_t>(encoded.bytes.size());
    check(TIFFWriteRawStrip(tiff_, strip, const_cast<std::uint8_t*>(encoded.bytes.data()), size) ==
          size);
  }

  void finish() override { check(TIFFFlush(tiff_) == 1); }

 private:
  void start() override {
    file().allow_seeking();
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    // Offsets have 32 bits unless the file is BigTIFF. Deflate and the strip tables add under 1%.
    const bool big = static_cast<double>(row_bytes()) * spec().height * 1.01 > 0x1p32;
    tiff_ = TIFFClientOpenExt(
        "", big ? "wl8" : "wl", this, [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; },
        on_write, on_seek, [](thandle_t) { return 0; },
        [](thandle_t sink) -> toff_t { return static_cast<TiffSink*>(sink)->size_; }, nullptr,
        nullptr, options.get());
    check(tiff_ != nullptr);
    set_tags();
  }

  void set_tags() {
    const auto set = [&](std::uint32_t tag, auto... values) {
      check(TIFFSetField(tiff_, tag, values...) == 1);
    };
    const bool floats = packer().sample_type() == SampleType::f32;
    set(TIFFTAG_IMAGEWIDTH, spec().width);
    set(TIFFTAG_IMAGELENGTH, spec().height);
    set(TIFFTAG_BITSPERSAMPLE, spec().encoding.bits());
    set(TIFFTAG_SAMPLESPERPIXEL, packer().channels());
    set(TIFFTAG_SAMPLEFORMAT, floats ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    set(TIFFTAG_PHOTOMETRIC, packer().channels() == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ROWSPERSTRIP, rows_per_band());
    set(TIFFTAG_COMPRESSION, compressed() ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);
    if (compressed())
      set(TIFFTAG_PREDICTOR, floats ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
    const std::uint16_t alpha =
        spec().options.premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
    const std::uint16_t fourth = spec().type == PixelType::color ? alpha : EXTRASAMPLE_UNSPECIFIED;
    if (packer().channels() == 4) set(TIFFTAG_EXTRASAMPLES, 1, &fourth);
    if (spec().georeference) check(write_geotiff_tags(tiff_, map_tags()));
  }

  [[nodiscard]] ImageTags map_tags() const {
    ImageTags tags{.georeference = spec().georeference};
    if (spec().type == PixelType::number && !spec().encoding.is_float()) {
      tags.scale = (spec().high - spec().low) / ((1 << spec().encoding.bits()) - 1);
      tags.offset = spec().low;
    }
    return tags;
  }

  [[nodiscard]] bool compressed() const { return spec().options.compress_small; }

  void check(bool succeeded) const {
    guard_.rethrow();
    if (!succeeded) {
      throw resource_error("cannot write `{}`: {}", file().path().string(), message_.data());
    }
  }

  static int on_error(TIFF* /*tiff*/, void* context, const char* /*module*/, const char* format,
                      va_list values) {
    auto& message = static_cast<TiffSink*>(context)->message_;
    std::vsnprintf(message.data(), message.size(), format, values);
    return 1;
  }

  static tmsize_t on_write(thandle_t context, void* bytes, tmsize_t size) {
    auto& sink = *static_cast<TiffSink*>(context);
    const std::span data(static_cast<const std::uint8_t*>(bytes), size);
    if (sink.abandoned_ || !sink.guard_.run([&] { sink.file().write_at(sink.position_, data); })) {
      return -1;
    }
    sink.position_ += size;
    sink.size_ = sink.file().size();
    return size;
  }

  static toff_t on_seek(thandle_t context, toff_t offset, int whence) {
    auto& sink = *static_cast<TiffSink*>(context);
    const toff_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? sink.position_ : sink.size_;
    return sink.position_ = from + offset;
  }

  TIFF* tiff_ = nullptr;
  toff_t position_ = 0;
  toff_t size_ = 0;
  bool abandoned_ = false;  ///< libtiff flushes as it cleans up, when the file may be gone.
  CallbackGuard guard_;
  std::array<char, 256> message_ = {};
};

}  // namespace

std::unique_ptr<FileSink> make_tiff_sink(const ImageSpec& spec) {
  return std::make_unique<TiffSink>(spec);
}

}  // namespace texkiln
