#include "image_hashes.h"

#include <stdexcept>

#include "formats/packer.h"
#include "formats/write/block_encoder.h"
#include "formats/write/deflate.h"
#include "kernels/checksum.h"
#include "kernels/png_filter.h"
#include "raster/mipmap.h"
#include "raster/triangulate.h"

namespace texkiln {
namespace {

std::uint32_t update_crc(std::uint32_t crc, std::span<const std::uint8_t> bytes) {
  for (const std::uint8_t byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
  }
  return crc;
}

/// Targets fold different amounts, so the result is held to the definition and not hashed.
void check_crc_folding(Simd simd, std::span<const std::uint8_t> bytes) {
  std::array<std::uint8_t, 64> folded = {};
  const std::size_t done = fold_crc(simd, bytes, folded);
  if (done != 0 && update_crc(0, folded) != update_crc(0xFFFFFFFF, bytes.first(done))) {
    throw std::runtime_error("fold_crc changes the CRC");
  }
}

void add_png_rows(Digest& digest, Simd simd, PngRow row, int rows) {
  std::vector<std::uint8_t> filtered((row.bytes + 1) * rows + kFilterSlack);
  for (int y = 0; y < rows; ++y) {
    filter_row(simd, y == 0 ? PngFilter::sub : PngFilter::paeth, row,
               &filtered[y * (row.bytes + 1)]);
    row.above = row.samples;
    row.samples += row.bytes;
  }
  const auto piece = std::span(filtered).first((row.bytes + 1) * rows);
  Bytes deflated;
  append_deflated(simd, piece, true, deflated);
  digest.add(update_adler(simd, 1, piece)).add_bytes(std::as_bytes(std::span(deflated)));
  check_crc_folding(simd, std::span(deflated).first(std::min<std::size_t>(deflated.size(), 300)));
}

/// The block points into `planes`.
FloatBlock as_block(const Image& image, std::vector<Plane>& planes) {
  const int rows = image.height * image.depth;
  planes.assign(image.channels, Plane(padded_width(image.width), rows));
  FloatBlock block{{}, image.width, rows};
  for (int c = 0; c < image.channels; ++c) {
    for (int i = 0; i < image.width * rows; ++i) {
      planes[c].at(i % image.width, i / image.width) = image.samples[i * image.channels + c];
    }
    block.channels[c] = {planes[c].row(0), planes[c].width};
  }
  return block;
}

}  // namespace

void ImageHashes::add_blocks(const Image& image, Simd simd) {
  std::vector<Plane> planes;
  const FloatBlock block = as_block(image, planes);
  const Format texture{.features = Format::blocks};
  for (const Codec codec : {Codec::bc1, Codec::bc3, Codec::bc4, Codec::bc5, Codec::bc7}) {
    ImageSpec spec{&texture, image.type, image.channels, image.width, image.height, image.depth};
    spec.encoding.codec = codec;
    spec.simd = simd;
    const Packer packer(spec);
    const std::size_t row_bytes = packer.pixel_bytes() * image.width;
    std::vector<std::uint8_t> samples(row_bytes * block.height + kBandSlack);
    packer.pack(block, samples.data(), static_cast<std::ptrdiff_t>(row_bytes));
    Bytes blocks;
    BlockEncoder(spec).encode({samples.data(), 0, block.height}, blocks);
    pixels.add_bytes(std::as_bytes(std::span(blocks)));
  }
}

void ImageHashes::add_triangles(const Image& image, Simd /*simd*/) {
  Plane heights(image.width, image.height);
  heights.values = image.samples;
  for (const double error : {0.0, 0.01, 0.1}) {
    const Triangulation mesh = triangulate(heights, error);
    pixels.add_bytes(std::as_bytes(std::span(mesh.points)));
    pixels.add_bytes(std::as_bytes(std::span(mesh.corners)));
  }
}

void ImageHashes::add(const Image& image, Simd simd) {
  pixels.add_bytes(std::as_bytes(std::span(image.samples)));
  pixels.add_bytes(std::as_bytes(std::span<const float>(next_mip(image, {true}, 1).samples)));

  const int rows = image.height * image.depth;
  std::vector<Plane> planes;
  const FloatBlock block = as_block(image, planes);
  // A span that is a power of two is rounded by another path than the rest.
  const Format picture{.features = Format::four_channels};
  for (ImageSpec spec :
       {ImageSpec{.low = -1}, ImageSpec{.options = {.dither = true}},
        ImageSpec{.encoding = kUint16, .low = -1, .high = 2}, ImageSpec{.encoding = kHalf}}) {
    spec.format = &picture;
    spec.type = image.type;
    spec.channels = image.channels;
    spec.simd = simd;
    const Packer packer(spec);
    const std::size_t row_bytes = packer.pixel_bytes() * image.width;
    std::vector<std::uint8_t> samples(row_bytes * rows + kFilterSlack);
    pixels.add(packer.pack(block, samples.data(), static_cast<std::ptrdiff_t>(row_bytes)));
    pixels.add_bytes(std::as_bytes(std::span(samples).first(row_bytes * rows)));
    add_png_rows(
        bytes, simd,
        {samples.data(), nullptr, row_bytes, packer.pixel_bytes(), spec.encoding.bits() == 16},
        rows);
  }
}

}  // namespace texkiln
