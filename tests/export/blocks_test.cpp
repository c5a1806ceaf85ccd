// Block compression, in DDS and KTX2. OpenImageIO is the other decoder, and stb_dxt the peer.
#include <cstring>

#define STB_DXT_IMPLEMENTATION
#define STB_DXT_STATIC
#include <stb_dxt.h>

#include "export/samples.h"
#include "formats/read/block_decoder.h"
#include "kernels/block_compression.h"

namespace texkiln::test {
namespace {

// Packed data, since OpenImageIO 2.4 knows none of the formats that are marked as sRGB.
const std::string kTranslucent =
    " -e 'pack(abs(perlin()), u, abs(perlin(freq=9)), clamp(0.5 + 2 * perlin(seed=1), 0, 1))' ";

TEST_CASE("another library decodes each encoding to what was baked, at any size") {
  const auto [encoding, source, channels, least] =
      GENERATE(table<std::string, std::string, int, double>(
          {{"bc1", " -e 'pack(u, v, abs(perlin()))' ", 3, 30},
           {"bc3", kTranslucent, 4, 28},
           {"bc4", " -e 'out a = abs(perlin())' ", 1, 40},
           {"bc5", " -e 'normal(perlin() / 9)' ", 2, 40},
           {"bc7", kTranslucent, 4, 33}}));
  CAPTURE(encoding);
  const Shell shell;
  const std::string bake = "texkiln bake" + source + "--size 203x101 ";
  shell.output_of(
      bake + "-o plain.png; for f in a.dds a.ktx2; do " + bake + "--encoding " + encoding +
      " -o $f; done; oiiotool --no-autopremult a.dds -o:oiio:UnassociatedAlpha=1 other.tif");
  CHECK(psnr(samples_of(shell / "plain.png"), samples_of(shell / "other.tif"), channels) > least);
  // Only BC7 has one exact decoding; the others may differ by a level.
  CHECK(psnr(samples_of(shell / "a.ktx2"), samples_of(shell / "other.tif"), channels) >
        (encoding == "bc7" ? 1000 : 48));
}

TEST_CASE("BC7 is within 0.3 dB of bc7enc on the five materials") {
  // bc7enc's figures, at its defaults with linear weights.
  const auto [preset, peer] = GENERATE(table<std::string, double>({{"marble", 50.80},
                                                                   {"wood", 51.21},
                                                                   {"granite", 46.34},
                                                                   {"cobblestone", 50.97},
                                                                   {"rusted_metal", 43.96}}));
  CAPTURE(preset);
  const Shell shell;
  shell.output_of("texkiln bake " + preset +
                  " --size 1024 --out albedo -o a.png; "
                  "texkiln bake -e 'image(\"a.png\", data=true)' --size 1024 --encoding bc7 -o "
                  "a.dds; oiiotool a.dds -o b.tif");
  CHECK(psnr(samples_of(shell / "a.png"), samples_of(shell / "b.tif"), 3) > peer - 0.3);
}

TEST_CASE("BC7 keeps one colour, and opaque or clear alpha, exactly") {
  std::vector<Texels> blocks;
  for (std::uint32_t i = 0; i < 256; ++i) blocks.emplace_back().fill(i * 0x0B070301U);
  for (std::uint32_t i = 0; i < 512; ++i) {
    std::uint32_t state = i;
    for (std::uint32_t& texel : blocks.emplace_back()) {
      state = state * 1664525 + 1013904223;
      texel = (state >> 8 & 0x010101 * (0xFF >> i / 2 % 8)) | (i % 2) * 0xFF000000;
    }
  }
  std::vector<std::uint8_t> bytes(blocks.size() * 16);
  encode_bc7(choose_simd(), blocks, {bytes.data(), 16});
  int wrong = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const auto decoded = std::bit_cast<Texels>(decode_block(BlockKind::bc7, &bytes[16 * i]));
    for (int t = 0; t < 16; ++t)
      wrong += ((decoded[t] ^ blocks[i][t]) >> (i < 256 ? 0 : 24)) != 0 ? 1 : 0;
  }
  CHECK(wrong == 0);
}

TEST_CASE("BC4 is at least as good as stb_dxt's, from smooth blocks to noisy ones") {
  const std::uint32_t range = GENERATE(3, 9, 20, 70, 256);
  std::uint32_t state = range;
  const auto random = [&](std::uint32_t limit) {
    return ((state = state * 1664525 + 1013904223) >> 8) % limit;
  };
  std::array<double, 2> errors{};
  for (int i = 0; i < 500; ++i) {
    const std::uint32_t base = random(257 - range);
    Texels block;
    std::array<std::uint8_t, 16> samples{};
    for (int t = 0; t < 16; ++t)
      block[t] = samples[t] = static_cast<std::uint8_t>(base + random(range));
    std::array<std::array<std::uint8_t, 8>, 2> bytes{};
    encode_bc4(choose_simd(), {&block, 1}, 0, {bytes[0].data(), 8});
    stb_compress_bc4_block(bytes[1].data(), samples.data());
    for (const int who : {0, 1}) {
      const DecodedBlock decoded = decode_block(BlockKind::bc4, bytes[who].data());
      for (int t = 0; t < 16; ++t) errors[who] += std::pow(decoded[t][0] - samples[t], 2);
    }
  }
  CHECK(errors[0] <= errors[1]);
}

TEST_CASE("blocks do not depend on threads, block size or CPU, and a volume's slices stand alone") {
  const Shell shell;
  const std::string bake = "texkiln bake" + kTranslucent + "--size 45x22x3 --encoding bc7 ";
  shell.output_of(bake + "--mips -o a.ktx2; " + bake +
                  "--mips --threads 3 --block 7 --simd scalar -o b.ktx2; " + bake + "-o v.dds; " +
                  bake + "-o '{z}.dds'");
  CHECK((shell.read("a.ktx2") == shell.read("b.ktx2")));
  const auto blocks = [&](const char* name) { return shell.read(name).substr(148); };
  CHECK((blocks("v.dds") == blocks("0.dds") + blocks("1.dds") + blocks("2.dds")));
}

TEST_CASE("KTX2 holds the samples that DDS does, with mips and slices") {
  const std::string bits = GENERATE("8", "16", "32");
  const Shell shell;
  shell.output_of(
      "for f in dds ktx2; do texkiln bake -e 'out a = u; out b = pack(u, v); out c = rgb(u, v, "
      "slice)' "
      "--size 13x7x3 --mips --bits " +
      bits + " -o {name}.$f; done");
  for (const std::string name : {"a", "b", "c"}) {
    CHECK((samples_of(shell / (name + ".dds")).values ==
           samples_of(shell / (name + ".ktx2")).values));
  }
  expect(shell, "head -c 400 c.ktx2 > cut.ktx2; texkiln inspect cut.ktx2", 2, {"truncated"});
}

TEST_CASE("auto chooses by the output, and only colour is marked as sRGB") {
  const Shell shell;
  shell.output_of(
      "for f in dds ktx2; do texkiln bake granite --size 8 --encoding auto -o {name}.$f; done");
  const auto word = [&](const char* name, std::size_t at) {
    std::uint32_t value = 0;
    std::memcpy(&value, shell.read(name).substr(at, 4).data(), sizeof value);
    return value;
  };
  // The numbers of VkFormat and DXGI_FORMAT.
  CHECK(word("albedo.ktx2", 12) == 146);
  CHECK(word("orm.ktx2", 12) == 145);
  CHECK(word("normal.ktx2", 12) == 141);
  CHECK(word("roughness.ktx2", 12) == 139);
  CHECK(word("height.ktx2", 12) == 70);
  CHECK(word("albedo.dds", 128) == 99);
  CHECK(word("orm.dds", 128) == 98);
  const std::string check = "texkiln check granite --size 8 --format ktx2 --golden g --encoding ";
  expect(shell, check + "auto --update && " + check + "auto", 0);
  expect(shell, check + "auto --seed 1", 1);
}

TEST_CASE("an encoding that cannot hold an output is refused") {
  expect_refused("granite --encoding auto -o out/", "png cannot hold --encoding");
  expect_refused("granite --encoding bc4 --format dds -o out/", "bc4 holds one channel");
  expect_refused("granite --encoding bc5 --out orm -o a.ktx2", "bc5 holds a normal");
  expect_refused(kTranslucent + "--encoding bc1 -o a.dds", "no alpha");
  expect_refused("granite --encoding bc7 --bits 16 -o a.dds", "--bits 16");
  expect_refused("granite --encoding bc7 --dds-header classic -o a.dds", "no name for bc7");
}

}  // namespace
}  // namespace texkiln::test
