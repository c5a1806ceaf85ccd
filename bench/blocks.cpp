#include "blocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ctime>

#define STB_DXT_IMPLEMENTATION
#include <stb_dxt.h>

#include "base/exact_math.h"
#include "kernels/block_compression.h"
#include "texkiln/texkiln.h"

namespace texkiln::bench {
namespace {

constexpr int kAlbedoSide = 1024;

std::vector<Texels> granite_blocks() {
  Preset granite = Preset::built_in("granite");
  granite.set_canvas("size", std::to_string(kAlbedoSide));
  const Image albedo = granite.bake("albedo");
  std::vector<Texels> blocks(kAlbedoSide * kAlbedoSide / 16);
  for (int y = 0; y < kAlbedoSide; ++y) {
    for (int x = 0; x < kAlbedoSide; ++x) {
      std::uint32_t& texel = blocks[y / 4 * (kAlbedoSide / 4) + x / 4][y % 4 * 4 + x % 4] =
          0xFF000000;
      for (int c = 0; c < 3; ++c) {
        texel |=
            static_cast<std::uint32_t>(std::lround(255 * exact::linear_to_srgb(albedo.at(x, y, c))))
            << 8 * c;
      }
    }
  }
  return blocks;
}

/// Megapixels for each second of processor time, at the best of five runs.
double encoding_rate(const std::function<void()>& encode) {
  double least = 1e9;
  for (int run = 0; run < 5; ++run) {
    const std::clock_t start = std::clock();
    encode();
    least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return kAlbedoSide * kAlbedoSide / 1e6 / least;
}

}  // namespace

void bench_blocks(double bc7_peer) {
  const std::vector<Texels> blocks = granite_blocks();
  std::vector<std::uint8_t> bytes(blocks.size() * 16);
  const BlockPlaces out{bytes.data(), 16};
  const Simd simd = choose_simd();
  const auto print = [](std::string_view name, double own, double peer) {
    fmt::print("{} of granite's albedo: {:.0f} megapixels a second{}\n", name, own,
               peer > 0 ? fmt::format(", {:.1f}x the peer", own / peer) : "");
  };
  print("BC1", encoding_rate([&] { encode_bc1(simd, blocks, out); }), encoding_rate([&] {
          for (std::size_t i = 0; i < blocks.size(); ++i) {
            stb_compress_dxt_block(out[i], reinterpret_cast<const std::uint8_t*>(&blocks[i]), 0,
                                   STB_DXT_HIGHQUAL);
          }
        }));
  print("BC4", encoding_rate([&] { encode_bc4(simd, blocks, 0, out); }), encoding_rate([&] {
          for (std::size_t i = 0; i < blocks.size(); ++i) {
            std::array<std::uint8_t, 16> red{};
            std::ranges::copy(blocks[i], red.begin());
            stb_compress_bc4_block(out[i], red.data());
          }
        }));
  print("BC7", encoding_rate([&] { encode_bc7(simd, blocks, out); }), bc7_peer);
}

}  // namespace texkiln::bench
