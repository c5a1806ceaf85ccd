#include "formats/write/png_sink.h"

#include <zlib.h>

#include <algorithm>
#include <array>

#include "kernels/checksum.h"

namespace texkiln {
namespace {

static_assert(kFilterSlack <= kBandSlack);

constexpr std::size_t kLengthBytes = 4;

std::array<std::uint8_t, 4> big_endian(std::uint64_t value) {
  return {static_cast<std::uint8_t>(value >> 24), static_cast<std::uint8_t>(value >> 16),
          static_cast<std::uint8_t>(value >> 8), static_cast<std::uint8_t>(value)};
}

template <class Range>
void append(const Range& range, Bytes& bytes) {
  for (const auto byte : range) bytes.push_back(static_cast<std::uint8_t>(byte));
}

uLong crc_of(Simd simd, std::span<const std::uint8_t> bytes) {
  std::array<std::uint8_t, 64> folded = {};
  const std::size_t done = fold_crc(simd, bytes, folded);
  const uLong crc = done == 0 ? 0 : crc32_z(0xFFFFFFFF, folded.data(), folded.size());
  return crc32_z(crc, bytes.data() + done, bytes.size() - done);
}

void begin_chunk(std::string_view type, Bytes& chunk) {
  chunk.clear();
  append(big_endian(0), chunk);
  append(type, chunk);
}

void end_chunk(Simd simd, std::size_t bytes_to_come, Bytes& chunk) {
  std::ranges::copy(big_endian(chunk.size() - 8 + bytes_to_come), chunk.begin());
  append(big_endian(crc_of(simd, std::span(chunk).subspan(kLengthBytes))), chunk);
}

}  // namespace

void PngSink::write_chunk(std::string_view type, std::span<const std::uint8_t> data) {
  Bytes chunk;
  begin_chunk(type, chunk);
  append(data, chunk);
  end_chunk(spec().simd, 0, chunk);
  file().write(chunk);
}

void PngSink::start() {
  file().write("\x89PNG\r\n\x1A\n");
  Bytes header;
  append(big_endian(spec().width), header);
  append(big_endian(spec().height), header);
  const int color_type = packer().channels() == 1 ? 0 : packer().channels() == 3 ? 2 : 6;
  append(std::array{spec().encoding.bits(), color_type, 0, 0, 0}, header);
  write_chunk("IHDR", header);
  // Data gets no colour chunk, so that no reader has a reason to change it.
  constexpr std::array<std::uint8_t, 1> kPerceptual = {0};
  if (spec().type == PixelType::color) write_chunk("sRGB", kPerceptual);
}

void PngSink::begin_data(std::int64_t first_row, Bytes& chunk) {
  begin_chunk("IDAT", chunk);
  if (first_row == 0) append(std::array{0x78, 0x01}, chunk);  // Deflate with a 32 KiB window.
}

void PngSink::end_data(bool last, Bytes& chunk) const {
  end_chunk(spec().simd, last ? sizeof(adler_) : 0, chunk);
}

void PngSink::add_checksum(const EncodedBand& encoded) {
  const auto length = static_cast<z_off_t>(encoded.row_count * filtered_row_bytes());
  adler_ = static_cast<std::uint32_t>(adler32_combine(adler_, encoded.checksum, length));
}

void PngSink::write_data(bool last, std::span<const std::uint8_t> chunk) {
  if (!last) return file().write(chunk);
  uLong crc = 0;
  for (const std::uint8_t byte : chunk.last(4)) crc = crc << 8 | byte;
  const auto adler = big_endian(adler_);
  file().write(chunk.first(chunk.size() - 4));
  file().write(adler);
  file().write(big_endian(crc32_z(crc, adler.data(), adler.size())));
}

void PngSink::write(const EncodedBand& encoded) {
  add_checksum(encoded);
  write_data(ends_picture(encoded.first_row, encoded.row_count), encoded.bytes);
}

void PngSink::finish() { write_chunk("IEND", {}); }

PngRow PngSink::row_of(const Band& band, std::ptrdiff_t y) const {
  const auto stride = static_cast<std::ptrdiff_t>(row_bytes());
  const std::uint8_t* samples = band.rows + y * stride;
  return {.samples = samples,
          .above = band.first_row + y > 0 ? samples - stride : nullptr,
          .bytes = row_bytes(),
          .pixel_bytes = packer().pixel_bytes(),
          .wide = spec().encoding.bits() == 16};
}

}  // namespace texkiln
