#include "formats/read/block_rows.h"

#include <cstring>

#include "base/band_sink.h"

namespace texkiln {
namespace {

constexpr int blocks_along(int pixels) { return (pixels + 3) / 4; }

class BlockRows final : public RowSource {
 public:
  BlockRows(InputFile file, const ImageInfo& info, BlockKind kind)
      : file_(std::move(file)), kind_(kind), surfaces_(surfaces_of(info)) {
    info_ = info;
    double blocks = 0;
    for (const Surface& surface : surfaces_) {
      blocks += 1.0 * blocks_along(surface.width) * blocks_along(surface.height);
    }
    const auto left = static_cast<double>(file_.size() - file_.position());
    if (blocks * static_cast<double>(bytes_in_block(kind)) > left) throw file_.truncated();
  }

  void read_row(std::span<double> row) override {
    const Surface& surface = surfaces_[surface_];
    if (y_ % 4 == 0) decode_four_rows(blocks_along(surface.width));
    unpack_samples(&samples_[y_ % 4 * (samples_.size() / 4)], info_.type, 8, row);
    if (++y_ < surface.height) return;
    y_ = 0;
    ++surface_;
  }

 private:
  void decode_four_rows(std::size_t blocks) {
    const std::size_t channels = info_.channels;
    stored_.resize(blocks * bytes_in_block(kind_));
    file_.read(stored_.data(), stored_.size());
    samples_.resize(blocks * 16 * channels);
    for (std::size_t block = 0; block < blocks; ++block) {
      const DecodedBlock pixels = decode_block(kind_, &stored_[block * bytes_in_block(kind_)]);
      for (std::size_t i = 0; i < pixels.size(); ++i) {
        const std::size_t pixel = (i / 4 * blocks + block) * 4 + i % 4;
        std::memcpy(&samples_[pixel * channels], pixels[i].data(), channels);
      }
    }
  }

  InputFile file_;
  BlockKind kind_;
  std::vector<Surface> surfaces_;
  std::size_t surface_ = 0;
  int y_ = 0;
  Bytes stored_;
  Bytes samples_;
};

}  // namespace

std::unique_ptr<RowSource> open_blocks(InputFile file, ImageInfo info, BlockKind kind) {
  using enum BlockKind;
  info.channels = 4;
  if (kind == bc4 || kind == bc4_signed) info.channels = 1;
  if (kind == bc5 || kind == bc5_signed) info.channels = 2;
  const bool is_signed = kind == bc4_signed || kind == bc5_signed;
  info.type = is_signed ? SampleKind::signed_integer : SampleKind::unsigned_integer;
  info.bits = 8;
  return std::make_unique<BlockRows>(std::move(file), info, kind);
}

}  // namespace texkiln
