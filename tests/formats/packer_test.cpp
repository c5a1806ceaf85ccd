// Stored samples against their formulas in double, on every SIMD target.
#include <half.h>

#include <cmath>
#include <numeric>

#include "formats/written_picture.h"
#include "support/catch.h"
#include "support/shell.h"

namespace texkiln::test {
namespace {

double srgb(double v) { return v <= 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055; }
double linear(double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); }

std::vector<int> levels_in(const Octets& bytes, int bits) {
  if (bits == 8) return {bytes.begin(), bytes.end()};
  const auto words = values_in<std::uint16_t>(bytes);
  return {words.begin(), words.end()};
}

/// Packs one row of grey values, and checks that every target agrees.
Picture::Packed pack_row(ImageSpec spec, const std::vector<float>& values) {
  spec.width = static_cast<int>(values.size());
  const Picture picture(spec, [&](int x, int, int) { return values[x]; });
  Picture::Packed packed = picture.pack(spec);
  for (const Simd simd : supported_simd()) {
    spec.simd = simd;
    CHECK(same(picture.pack(spec), packed));
  }
  return packed;
}

/// Tries the floats around every tie, from below the range to above it, and some extremes.
void check_formula(const ImageSpec& spec, const std::function<double(double)>& to_unit,
                   const std::function<double(double)>& from_unit) {
  const int max = (1 << spec.encoding.bits()) - 1;
  std::vector<float> values = {0, -0.0F, 1e-45F, -1e-45F, 3e38F, -3e38F, 1e10F, -1e10F, 2, 3};
  for (int level = -2; level <= max + 2; ++level) {
    const auto tie = static_cast<float>(from_unit((level + 0.5) / max));
    values.insert(values.end(), {std::nextafter(tie, -1e30F), tie, std::nextafter(tie, 1e30F),
                                 static_cast<float>(from_unit(white_noise(level, 0, 0)))});
  }
  for (int level = -70000; level < 140000; level += 37) {
    values.push_back(static_cast<float>(from_unit(static_cast<double>(level) / max)));
  }
  std::vector<int> expected;
  std::int64_t clipped = 0;
  for (const float value : values) {
    const double level = std::floor(to_unit(value) * max + 0.5);
    clipped += level < 0 || level > max ? 1 : 0;
    expected.insert(expected.end(), spec.channels,
                    static_cast<int>(std::clamp<double>(level, 0, max)));
  }
  const Picture::Packed packed = pack_row(spec, values);
  CHECK(same(levels_in(packed.bytes, spec.encoding.bits()), expected));
  CHECK(packed.clipped == clipped);
}

TEST_CASE("integers equal their formulas in double") {
  const int bits = GENERATE(8, 16);
  ImageSpec spec = spec_of("raw", bits, 1, 0, 1);
  for (const auto& [low, high] :
       {std::pair{0.0, 1.0}, {-1, 1}, {0, 900}, {-0.3, 0.77}, {5, 1}, {0, 510}, {1000, 1001}}) {
    CAPTURE(bits, low, high);
    spec.low = low;
    spec.high = high;
    check_formula(
        spec, [&](double v) { return (v - spec.low) / (spec.high - spec.low); },
        [&](double t) { return spec.low + t * (spec.high - spec.low); });
  }
  spec.channels = 3;
  spec.type = PixelType::color;
  check_formula(spec, srgb, linear);
  spec.type = PixelType::normal;
  check_formula(
      spec, [](double n) { return 0.5 + 0.5 * n; }, [](double t) { return 2 * t - 1; });
}

TEST_CASE("channels keep their meaning") {
  const auto pixel = [](ImageSpec spec, PixelType type, std::array<double, 4> values) {
    spec.type = type;
    spec.width = spec.height = 1;
    return Picture(spec, [&](int, int, int c) { return values[c]; }).pack(spec).bytes;
  };
  const auto png = [](int channels) { return spec_of("png", 8, channels, 1, 1); };
  CHECK(pixel(png(4), PixelType::color, {0.5, 0, 1, 0.5}) == Octets{188, 0, 255, 128});
  CHECK(pixel(png(2), PixelType::data, {0.2, 0.4}) == Octets{51, 102, 0});
  CHECK(pixel(spec_of("raw", 8, 2, 1, 1), PixelType::data, {0.2, 0.4}) == Octets{51, 102});
  CHECK(pixel(spec_of("dds", 8, 3, 1, 1), PixelType::data, {0, 0.2, 0}) == Octets{0, 51, 0, 255});

  ImageSpec grey = png(1);
  grey.grey_as_rgb = true;
  CHECK(pixel(grey, PixelType::number, {0.2}) == Octets{51, 51, 51});

  ImageSpec normal = png(3);
  CHECK(pixel(normal, PixelType::normal, {0.6, 0.6, 0.6}) == Octets{204, 204, 204});
  normal.options.green_down = true;
  CHECK(pixel(normal, PixelType::normal, {0.6, 0.6, 0.6}) == Octets{204, 51, 204});
  CHECK(pixel(normal, PixelType::normal, {0, 0, 1}) == Octets{128, 128, 255});
  CHECK(pixel(normal, PixelType::data, {0.2, 0.2, 0.2}) == Octets{51, 51, 51});
  normal.format = &format_from_name("exr");
  normal.encoding = kFloat;
  CHECK(values_in<float>(pixel(normal, PixelType::normal, {-0.5, 0.25, 7})) ==
        std::vector<float>{-0.5F, -0.25F, 7});
}

TEST_CASE("halves round as Imath's do, and overflow is clipped") {
  std::vector<float> values = {1e-45F, 1e-10F, 65519.996F};
  for (std::uint16_t bits = 0; bits < 0x7BFF; ++bits) {
    const float below = half(half::FromBits, bits);
    const float tie = (below + half(half::FromBits, static_cast<std::uint16_t>(bits + 1))) / 2;
    values.insert(values.end(),
                  {below, -below, tie, -tie, std::nextafter(tie, 0.0F), std::nextafter(tie, 1e9F)});
  }
  std::vector<int> expected(values.size());
  std::ranges::transform(values, expected.begin(), [](float v) { return half(v).bits(); });
  values.insert(values.end(), {65520, -3e38F});
  expected.insert(expected.end(), {0x7BFF, 0xFBFF});
  const Picture::Packed packed = pack_row(spec_of("exr", 16, 1, 0, 1), values);
  CHECK(same(levels_in(packed.bytes, 16), expected));
  CHECK(packed.clipped == 2);
}

TEST_CASE("only HDR clips floats") {
  const std::vector<float> values = {-1e-3F, 0, 5, 3e38F};
  const Picture::Packed hdr = pack_row(spec_of("hdr", 32, 1, 0, 1), values);
  CHECK(values_in<float>(hdr.bytes) == std::vector<float>{0, 0, 5, 0x1.fep126F});
  CHECK(hdr.clipped == 2);
  const Picture::Packed raw = pack_row(spec_of("r32", 32, 1, 0, 1), values);
  CHECK(values_in<float>(raw.bytes) == values);
  CHECK(raw.clipped == 0);
}

TEST_CASE("dither is unbiased and keeps exact levels") {
  ImageSpec spec = spec_of("raw", GENERATE(8, 16), 3, 256, 256);
  spec.type = GENERATE(PixelType::data, PixelType::color);
  spec.options.dither = true;
  spec.low = 100;
  spec.high = 1000;
  const double max = (1 << spec.encoding.bits()) - 1;
  const auto dithered = [&](const std::function<double(int, int)>& level) {
    const Picture::Packed packed =
        Picture(spec, [&](int x, int y, int) {
          const double t = level(x, y) / max;
          return spec.type == PixelType::color ? linear(t) : 100 + 900 * t;
        }).pack(spec);
    CHECK(packed.clipped == 0);
    return levels_in(packed.bytes, spec.encoding.bits());
  };

  const auto exact = [&](int x, int y) { return (y * 256 + x) % (1 << spec.encoding.bits()); };
  std::vector<int> expected;
  for (int i = 0; i < 256 * 256; ++i) expected.insert(expected.end(), 3, exact(i, 0));
  CHECK(same(dithered(exact), expected));

  for (const double level : {0.1, 77.25, 100.5, max - 0.2}) {
    const std::vector<int> levels = dithered([&](int, int) { return level; });
    const double sum = std::accumulate(levels.begin(), levels.end(), 0.0);
    CHECK(sum / static_cast<double>(levels.size()) ==
          Approx(level).epsilon(0).margin(spec.encoding.bits() == 8 ? 0.001 : 0.01));
    CHECK(std::ranges::max(levels) - std::ranges::min(levels) == 1);
  }
  // Within half a level of the range is not clipped, wherever dither pushes it.
  CHECK(std::ranges::min(dithered([&](int, int) { return max + 0.4; })) == max);
}

TEST_CASE("dither follows the place on the canvas, and repeats where that wraps") {
  const Shell shell;
  const auto bake = [&](const std::string& flags) {
    shell.output_of(
        "texkiln bake -e 'out a = 0.5 + 0.3 * perlin()' --size 22x14x6 --grid vertex --wrap xyz "
        "--dither " +
        flags);
    return shell.read("a0.r8");
  };
  const std::string period = bake("--window 0,0,21,13 -o a0.r8");
  std::string repeated;
  for (int z = 0; z < 6; ++z) {
    for (int y = -5; y < 30; ++y) {
      for (int x = -30; x < 50; ++x) {
        repeated += period.at((z % 5 * 13 + (y + 13) % 13) * 21 + (x + 42) % 21);
      }
    }
  }
  for (const char* flags : {"-o a0.r8", "--block 17 -o a0.r8", "--mips -o 'a{mip}.r8'"}) {
    CAPTURE(flags);
    CHECK((bake(std::string("--window -30,-5,80,35 ") + flags) == repeated));
  }
}

TEST_CASE("samples and clip counts depend on neither tiling nor target") {
  const auto [format, bits] =
      GENERATE(table<const char*, int>({{"raw", 8}, {"raw", 16}, {"exr", 16}, {"r32", 32}}));
  ImageSpec spec = spec_of(format, bits, GENERATE(1, 2, 3, 4), 531, 19);
  spec.options.dither = GENERATE(false, true);
  if (spec.channels > 2) spec.type = PixelType::color;
  const Picture picture(spec, [](int x, int y, int c) { return 1.2 * white_noise(x, y, c) - 0.1; });
  const Picture::Packed whole = picture.pack(spec);
  for (const Simd simd : supported_simd()) {
    spec.simd = simd;
    for (const int edge : {1, 17, 256}) CHECK(same(picture.pack(spec, edge), whole));
  }
}

}  // namespace
}  // namespace texkiln::test
