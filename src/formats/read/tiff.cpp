// TIFF through libtiff: the first picture of the file, in strips or tiles, interleaved or planar.
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdarg>
#include <cstring>
#include <limits>

#include "base/band_sink.h"
#include "base/make_error.h"
#include "base/number.h"
#include "formats/read/input_file.h"
#include "formats/read/open_image.h"
#include "formats/read/upright.h"
#include "platform/memory.h"

namespace texkiln {
namespace {

constexpr std::uint32_t kGdalNoDataTag = 42113;

/// Tools print the ends of the float range to too few digits, so what is near them is taken as
/// them.
double nearest_float(double value) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return std::abs(value) > kLargest * (1 - 1e-5) ? std::copysign(kLargest, value)
                                                 : static_cast<float>(value);
}

class TiffRows final : public RowSource {
 public:
  explicit TiffRows(InputFile file) : file_(std::move(file)) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
    // "m": a mapped file would count as memory in use.
    tiff_.reset(TIFFOpenExt(file_.path().c_str(), "rm", options.get()));
    check(tiff_ != nullptr);

    info_.format = "TIFF";
    info_.width = file_.checked_side(field<std::uint32_t>(TIFFTAG_IMAGEWIDTH));
    info_.height = file_.checked_side(field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
    describe_samples();
    read_no_data();
    describe_colors();
    plan_pieces();
    if (TIFFLastDirectory(tiff_.get()) == 0) add_note("only the first picture is read");
  }

  [[nodiscard]] int orientation() const {
    return std::clamp<int>(field<std::uint16_t>(TIFFTAG_ORIENTATION), 1, 8);
  }

  void read_row(std::span<double> row) override {
    const int row_in_band = next_row_ % piece_height_;
    if (row_in_band == 0) read_band();
    ++next_row_;

    const std::uint8_t* piece = band_.data() + row_in_band * piece_row_bytes_;
    const std::size_t per_plane = stored_channels_ / planes_;
    for (int plane = 0; plane < planes_; ++plane) {
      for (int x = 0; x < info_.width; x += piece_width_, piece += piece_bytes_) {
        const std::size_t pixels = std::min(piece_width_, info_.width - x);
        unpack_samples(piece, info_.type, stored_bits_,
                       std::span(plane_row_).subspan(x * per_plane, pixels * per_plane));
      }
      for (std::size_t i = 0; i < plane_row_.size(); ++i) row[i * planes_ + plane] = plane_row_[i];
    }
    if (!palette_.empty()) look_up_colors(row);
    if (inverted_) {
      for (std::size_t i = 0; i < row.size(); i += info_.channels)
        row[i] = info_.largest() - row[i];
    }
  }

 private:
  static int on_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                      va_list arguments) {
    auto& kept = static_cast<TiffRows*>(self)->message_;
    if (kept[0] == '\0') std::vsnprintf(kept.data(), kept.size(), format, arguments);
    return 1;
  }

  /// libtiff only warns of a tag that is cut off and of pixels that do not decode.
  static int on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                        va_list arguments) {
    const std::string_view from = module == nullptr ? "" : module;
    const bool loses_data = std::strstr(format, "IO error") != nullptr || from == "JPEGLib" ||
                            from.starts_with("Fax") || from == "PackBitsDecode";
    return loses_data ? on_error(tiff, self, module, format, arguments) : 1;
  }

  void check(bool succeeded) const {
    if (message_[0] != '\0') throw file_.damaged("TIFF", message_.data());
    if (!succeeded) throw file_.damaged("TIFF", "part of it is missing");
  }

  template <class Value>
  [[nodiscard]] Value field(std::uint32_t tag, Value fallback = 0) const {
    TIFFGetFieldDefaulted(tiff_.get(), tag, &fallback);
    return fallback;
  }

  void describe_samples() {
    info_.channels = stored_channels_ = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    if (info_.channels < 1 || info_.channels > 4) {
      throw file_.error(fmt::format("it has {} channels; save 1 to 4", info_.channels));
    }
    const int bits = info_.bits = stored_bits_ = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    if (format == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32 || bits == 64)) {
      info_.type = SampleKind::floating;
    } else if (format == SAMPLEFORMAT_INT && (bits == 8 || bits == 16 || bits == 32)) {
      info_.type = SampleKind::signed_integer;
    } else if ((format != SAMPLEFORMAT_UINT && format != SAMPLEFORMAT_VOID) || bits < 1 ||
               bits > 32 || bits == 24) {  // Programs disagree on the order of three bytes.
      throw file_.error(fmt::format(
          "its kind of {}-bit sample is not supported; save 16-bit integers or 32-bit floats",
          bits));
    }
  }

  void read_no_data() {
    const TIFFField* const known = TIFFFindField(tiff_.get(), kGdalNoDataTag, TIFF_ANY);
    if (known == nullptr || TIFFFieldDataType(known) != TIFF_ASCII) return;
    // A libtiff that does not know the tag gives a count as well as the text.
    const char* text = nullptr;
    std::uint32_t count = 0;
    if (TIFFFieldPassCount(known) != 0) {
      TIFFGetField(tiff_.get(), kGdalNoDataTag, &count, &text);
    } else if (TIFFGetField(tiff_.get(), kGdalNoDataTag, &text) != 0) {
      count = static_cast<std::uint32_t>(std::strlen(text));
    }
    if (text == nullptr) return;
    info_.no_data = parse_real({text, strnlen(text, count)});  // "nan" needs no marker.
    if (info_.no_data && info_.is_float() && info_.bits == 32) {
      info_.no_data = nearest_float(*info_.no_data);
    }
  }

  void describe_colors() {
    const auto meaning = field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const bool is_unsigned = info_.type == SampleKind::unsigned_integer;
    if (meaning == PHOTOMETRIC_MINISWHITE) {
      inverted_ = is_unsigned;  // Signed and float samples are measurements, however displayed.
      if (inverted_ && info_.no_data) info_.no_data = info_.largest() - *info_.no_data;
    } else if (meaning == PHOTOMETRIC_PALETTE) {
      check(is_unsigned && info_.channels == 1 && info_.bits <= 16);
      read_palette();
    } else if (meaning == PHOTOMETRIC_YCBCR &&
               field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
      TIFFSetField(tiff_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    } else if (meaning != PHOTOMETRIC_MINISBLACK && meaning != PHOTOMETRIC_RGB) {
      throw file_.error("its colours are CMYK, Lab or another unsupported kind; save grey or RGB");
    }
  }

  /// Entries have 16 bits, but most palettes are 8-bit colours times 257 or 256.
  void read_palette() {
    std::array<const std::uint16_t*, 3> maps{};
    check(TIFFGetField(tiff_.get(), TIFFTAG_COLORMAP, &maps[0], &maps[1], &maps[2]) != 0);
    for (int index = 0; index < 1 << stored_bits_; ++index) {
      for (const std::uint16_t* map : maps) palette_.push_back(map[index]);
    }
    const auto all_times = [&](int factor) {
      return std::ranges::all_of(palette_, [&](int entry) { return entry % factor == 0; });
    };
    info_.bits = all_times(257) || all_times(256) ? 8 : 16;
    for (int& entry : palette_) entry >>= 16 - info_.bits;
    info_.channels = 3;
    info_.no_data.reset();
  }

  /// From the right, so that no index is overwritten before it is used.
  void look_up_colors(std::span<double> row) const {
    for (std::size_t x = info_.width; x-- > 0;) {
      std::copy_n(&palette_[3 * static_cast<std::size_t>(row[x])], 3, &row[3 * x]);
    }
  }

  void plan_pieces() {
    const bool planar = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    planes_ = planar ? stored_channels_ : 1;
    piece_width_ = info_.width;
    if (TIFFIsTiled(tiff_.get()) != 0) {
      piece_width_ = file_.checked_side(field<std::uint32_t>(TIFFTAG_TILEWIDTH));
      piece_height_ = file_.checked_side(field<std::uint32_t>(TIFFTAG_TILELENGTH));
    } else if (planes_ > 1) {
      piece_height_ = static_cast<int>(
          std::clamp<std::uint32_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), 1, info_.height));
    }
    const std::size_t per_plane = stored_channels_ / planes_;
    piece_row_bytes_ = (piece_width_ * per_plane * stored_bits_ + 7) / 8;
    piece_bytes_ = piece_row_bytes_ * piece_height_;
    // A scanline is read with no bound on its size.
    check(TIFFIsTiled(tiff_.get()) != 0 || TIFFScanlineSize64(tiff_.get()) == piece_row_bytes_);

    const std::size_t pieces = planes_ * ((info_.width + piece_width_ - 1) / piece_width_);
    require_memory(static_cast<double>(pieces) * static_cast<double>(piece_bytes_),
                   fmt::format("reading `{}`", file_.path().string()));
    band_.resize(pieces * piece_bytes_);
    plane_row_.resize(info_.width * per_plane);
  }

  void read_band() {
    TIFF* const tiff = tiff_.get();
    const auto size = static_cast<tmsize_t>(piece_bytes_);
    std::uint8_t* piece = band_.data();
    for (std::uint16_t plane = 0; plane < static_cast<std::uint16_t>(planes_); ++plane) {
      for (int x = 0; x < info_.width; x += piece_width_, piece += piece_bytes_) {
        if (TIFFIsTiled(tiff) != 0) {
          const std::uint32_t tile = TIFFComputeTile(tiff, x, next_row_, 0, plane);
          check(TIFFReadEncodedTile(tiff, tile, piece, size) == size);
        } else if (planes_ > 1) {
          check(TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, next_row_, plane), piece, size) >
                0);
        } else {
          check(TIFFReadScanline(tiff, piece, next_row_, 0) > 0);
        }
      }
    }
  }

  InputFile file_;
  std::array<char, 256> message_{};  ///< libtiff's first complaint.
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
  int stored_channels_ = 1;  ///< These two differ from `info_` when there is a palette.
  int stored_bits_ = 8;
  std::vector<int> palette_;  ///< R, G and B of each entry.
  bool inverted_ = false;

  // A piece is a tile, a strip of one plane, or a scanline. A band is the pieces that a row
  // crosses, plane by plane.
  int planes_ = 1;
  int piece_width_ = 0;
  int piece_height_ = 1;
  std::size_t piece_row_bytes_ = 0;
  std::size_t piece_bytes_ = 0;
  Bytes band_;
  std::vector<double> plane_row_;
  int next_row_ = 0;
};

}  // namespace

std::unique_ptr<RowSource> open_tiff(InputFile file, const Format& /*format*/,
                                     const ReadOptions& /*options*/) {
  const std::filesystem::path path = file.path();
  auto rows = std::make_unique<TiffRows>(std::move(file));
  const int orientation = rows->orientation();
  return turn_upright(std::move(rows), orientation, path);
}

}  // namespace texkiln
