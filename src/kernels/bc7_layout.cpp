#include "kernels/bc7_layout.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernels/bc7_partitions.h"

namespace texkiln {
namespace {

constexpr std::uint64_t kEveryTexel = 0x1111111111111111;

/// 128 bits, filled from the lowest.
class BitString {
 public:
  void put(std::uint64_t value, int bits) {
    words_[size_ / 64] |= value << size_ % 64;
    if (size_ < 64 && size_ + bits > 64) words_[1] |= value >> (64 - size_);
    size_ += bits;
  }
  void store(std::uint8_t* out) const { std::memcpy(out, words_.data(), sizeof words_); }

 private:
  std::array<std::uint64_t, 2> words_{};
  int size_ = 0;
};

/// Moves bit i to bit 4·i.
std::uint64_t to_texels(std::uint64_t bits) {
  bits = (bits | bits << 24) & 0x000000FF000000FF;
  bits = (bits | bits << 12) & 0x000F000F000F000F;
  bits = (bits | bits << 6) & 0x0303030303030303;
  return (bits | bits << 3) & kEveryTexel;
}

/// An anchor's index must be in the lower half. If it is not, the line is turned round.
void orient(Bc7Line& line, int index_bits, int anchor, std::uint64_t members) {
  if ((line.indices >> (4 * anchor + index_bits - 1) & 1) == 0) return;
  std::swap(line.ends[0], line.ends[1]);
  line.indices ^= members * ((1U << index_bits) - 1);
}

/// `second_anchor` is 0 if there is only the first, which is always pixel 0.
void put_indices(BitString& string, std::uint64_t indices, int bits, int second_anchor = 0) {
  indices = (indices & 0x0F0F0F0F0F0F0F0F) | (indices >> 4 & 0x0F0F0F0F0F0F0F0F) << bits;
  indices = (indices & 0x00FF00FF00FF00FF) | (indices >> 8 & 0x00FF00FF00FF00FF) << 2 * bits;
  indices = (indices & 0x0000FFFF0000FFFF) | (indices >> 16 & 0x0000FFFF0000FFFF) << 4 * bits;
  indices = (indices & 0xFFFFFFFF) | (indices >> 32) << 8 * bits;
  int size = 16 * bits;
  const auto shorten = [&](int anchor) {
    const std::uint64_t below = (std::uint64_t{1} << ((anchor + 1) * bits - 1)) - 1;
    indices = (indices & below) | (indices >> 1 & ~below);
    --size;
  };
  if (second_anchor != 0) shorten(second_anchor);
  shorten(0);
  string.put(indices, size);
}

void put_channel(BitString& string, const Bc7Line& line, int channel, int bits, int p_bits) {
  const auto code = [&](int end) { return (line.ends[end] >> 8 * channel & 0xFF) >> p_bits; };
  string.put(code(0) | code(1) << bits, 2 * bits);
}

struct SubsetMode {
  int subsets;
  int channels;
  int end_bits;  ///< Without the p-bit.
  int p_bits;    ///< For each subset.
  int index_bits;
};

template <SubsetMode mode>
void put_subsets(BitString& string, Bc7Block& block) {
  const int anchor = mode.subsets == 2 ? bc7::kSecondAnchorOfTwo[block.variant] : 0;
  const std::uint64_t second = mode.subsets == 2 ? to_texels(bc7::kTwoSubsets[block.variant]) : 0;
  orient(block.lines[0], mode.index_bits, 0, kEveryTexel ^ second);
  std::uint64_t indices = block.lines[0].indices;
  if (mode.subsets == 2) {
    orient(block.lines[1], mode.index_bits, anchor, second);
    indices |= block.lines[1].indices;
    string.put(block.variant, 6);
  }
  for (int c = 0; c < mode.channels; ++c) {
    for (int s = 0; s < mode.subsets; ++s) put_channel(string, block.lines[s], c, mode.end_bits, 1);
  }
  for (int s = 0; s < mode.subsets; ++s) {
    for (int end = 0; end < mode.p_bits; ++end) string.put(block.lines[s].ends[end] & 1, 1);
  }
  put_indices(string, indices, mode.index_bits, anchor);
}

void put_channel_apart(BitString& string, Bc7Block& block) {
  const bool coarse = block.mode == 4;
  // In mode 4 one line has indices of three bits, and they come last.
  const int later = coarse && block.variant >= 4 ? 0 : 1;
  const int later_bits = coarse ? 3 : 2;
  orient(block.lines[1 - later], 2, 0, kEveryTexel);
  orient(block.lines[later], later_bits, 0, kEveryTexel);
  string.put(block.variant, coarse ? 3 : 2);
  for (int c = 0; c < 3; ++c) put_channel(string, block.lines[0], c, coarse ? 5 : 7, 0);
  put_channel(string, block.lines[1], 0, coarse ? 6 : 8, 0);
  put_indices(string, block.lines[1 - later].indices, 2);
  put_indices(string, block.lines[later].indices, later_bits);
}

/// For each sample, 7-bit ends whose step 1 of 3, at 21/64, decodes to it.
std::array<std::array<std::uint8_t, 2>, 256> ends_for_solids() {
  std::array<std::array<std::uint8_t, 2>, 256> table{};
  const auto widened = [](int code) { return code << 1 | code >> 6; };
  for (int gap = 2; gap >= -2; --gap) {
    for (int first = std::max(0, -gap); first < std::min(128, 128 - gap); ++first) {
      table[(43 * widened(first) + 21 * widened(first + gap) + 32) >> 6] = {
          static_cast<std::uint8_t>(first), static_cast<std::uint8_t>(first + gap)};
    }
  }
  return table;
}

}  // namespace

void store_bc7(Bc7Block block, std::uint8_t* out) {
  BitString string;
  string.put(1U << block.mode, block.mode + 1);
  switch (block.mode) {
    case 1:
      put_subsets<SubsetMode{2, 3, 6, 1, 3}>(string, block);
      break;
    case 3:
      put_subsets<SubsetMode{2, 3, 7, 2, 2}>(string, block);
      break;
    case 6:
      put_subsets<SubsetMode{1, 4, 7, 2, 4}>(string, block);
      break;
    case 7:
      put_subsets<SubsetMode{2, 4, 5, 2, 2}>(string, block);
      break;
    default:
      put_channel_apart(string, block);
  }
  string.store(out);
}

Bc7Block solid_bc7(std::uint32_t color) {
  static const auto table = ends_for_solids();
  Bc7Block block{.mode = 5};
  block.lines[0].indices = kEveryTexel;
  for (int end = 0; end < 2; ++end) {
    for (int c = 0; c < 3; ++c) {
      block.lines[0].ends[end] |= std::uint32_t{table[color >> 8 * c & 0xFF][end]} << 8 * c;
    }
    block.lines[1].ends[end] = color >> 24;
  }
  return block;
}

}  // namespace texkiln
