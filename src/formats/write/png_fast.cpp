// The default PNG encoder: the Paeth filter and the project's own deflate. A band needs nothing
// from its neighbours, since its first row is filtered against the pixel to the left alone.
#include <algorithm>

#include "formats/write/deflate.h"
#include "formats/write/png_sink.h"
#include "kernels/checksum.h"
#include "platform/per_thread.h"

namespace texkiln {
namespace {

/// Rows are filtered and deflated this many bytes at a time, which stay in the second-level cache.
constexpr std::size_t kPieceBytes = 128 << 10;

class FastPngSink final : public PngSink {
 public:
  using PngSink::PngSink;

  void encode(const Band& band, EncodedBand& encoded) const override {
    const int piece_rows = rows_per_piece();
    const bool last = ends_picture(band.first_row, band.row_count);
    const std::size_t piece_bytes = piece_rows * filtered_row_bytes();
    const std::size_t pieces = (band.row_count + piece_rows - 1) / piece_rows;
    begin_data(band.first_row, encoded.bytes);
    encoded.bytes.reserve(encoded.bytes.size() + (pieces - 1) * deflate_bound(piece_bytes) +
                          deflate_room(piece_bytes));
    encoded.checksum = 1;

    // Kept between bands, since threads that allocate wait for one another.
    TEXKILN_PER_THREAD Bytes filtered;
    filtered.resize(piece_bytes + kFilterSlack);
    for (int first = 0; first < band.row_count; first += piece_rows) {
      const int end = std::min(first + piece_rows, band.row_count);
      for (int y = first; y < end; ++y) {
        filter_row(spec().simd, y == 0 ? PngFilter::sub : PngFilter::paeth, row_of(band, y),
                   &filtered[(y - first) * filtered_row_bytes()]);
      }
      const auto piece = std::span(filtered).first((end - first) * filtered_row_bytes());
      encoded.checksum = update_adler(spec().simd, encoded.checksum, piece);
      append_deflated(spec().simd, piece, last && end == band.row_count, encoded.bytes);
    }
    end_data(last, encoded.bytes);
  }

 private:
  /// The power of two that comes nearest to kPieceBytes.
  [[nodiscard]] int rows_per_piece() const {
    int rows = rows_per_band();
    while (rows > 1 && rows * row_bytes() > kPieceBytes * 3 / 2) rows /= 2;
    return rows;
  }
};

}  // namespace

std::unique_ptr<FileSink> make_png_sink(const ImageSpec& spec) {
  if (spec.options.compress_small) return make_small_png_sink(spec);
  return std::make_unique<FastPngSink>(spec);
}

}  // namespace texkiln
