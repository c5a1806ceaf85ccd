// The PNG writer and its deflate encoder, read back by zlib, libpng and pngcheck.
#include <png.h>
#include <zlib.h>

#include <cmath>

#include "formats/write/deflate.h"
#include "formats/write/huffman.h"
#include "formats/written_picture.h"
#include "kernels/checksum.h"
#include "kernels/png_filter.h"
#include "support/catch.h"

namespace texkiln::test {
namespace {

/// Checks the bound, that every target gives the same bytes, and that zlib gives the data back.
std::size_t round_trip(const Octets& data) {
  Bytes stream;
  append_deflated(Simd::scalar, data, false, stream);
  const std::size_t size = stream.size();
  CHECK(size <= deflate_bound(data.size()));
  for (const Simd simd : supported_simd()) {
    Bytes other;
    append_deflated(simd, data, false, other);
    CHECK(same(other, stream));
    CHECK(update_adler(simd, 0xFFF0FFF0, data) ==
          (data.empty() ? 0xFFF0FFF0 : adler32_z(0xFFF0FFF0, data.data(), data.size())));
  }
  append_deflated(choose_simd(), data, true, stream);

  Octets inflated(2 * data.size() + 1);
  z_stream z = {stream.data(), static_cast<uInt>(stream.size()), 0, inflated.data(),
                static_cast<uInt>(inflated.size())};
  REQUIRE(inflateInit2(&z, -15) == Z_OK);
  CHECK(inflate(&z, Z_FINISH) == Z_STREAM_END);
  CHECK(z.avail_in == 0);
  inflated.resize(z.total_out);
  inflateEnd(&z);
  Octets twice = data;
  twice.insert(twice.end(), data.begin(), data.end());
  CHECK(same(inflated, twice));
  return size;
}

Octets make_data(std::size_t size, const std::function<std::uint64_t(std::size_t)>& byte) {
  Octets data(size);
  for (std::size_t i = 0; i < size; ++i) data[i] = static_cast<std::uint8_t>(byte(i));
  return data;
}

TEST_CASE("deflate round-trips flat, random and repeating data") {
  for (std::size_t size = 0; size < 600; ++size) {
    round_trip(Octets(size, 255));
    round_trip(make_data(size, mix_bits));
  }
  for (const std::size_t size : {65534, 65535, 65536, 131070, 300000}) {
    CHECK(round_trip(Octets(size, 255)) < size / 1032 + 32);  // Two bits for 258 bytes.
    CHECK(round_trip(make_data(size, mix_bits)) >= size);
  }
  for (const std::size_t period : {2, 3, 17, 100, 257, 4097, 8193, 30001, 32768, 32769}) {
    CAPTURE(period);
    const auto size = round_trip(make_data(200000, [&](auto i) { return mix_bits(i % period); }));
    if (period <= 8193) CHECK(size < period + 4000);
  }
}

TEST_CASE("deflate round-trips data made to upset its codes") {
  // Geometric counts want codes longer than the limit.
  round_trip(make_data(400000, [](auto i) { return std::countr_zero(mix_bits(i)) * 2 + i % 2; }));
  // What is sampled says nothing about the rest, so nearly every byte gets the longest code.
  round_trip(make_data(200000, [](auto i) {
    return i % 384 < 48 ? std::countr_zero(mix_bits(i)) : 32 + mix_bits(i) % 224;
  }));
  // Random splices of literals, runs and copies, at every distance and length.
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    std::uint64_t state = seed;
    const auto below = [&](std::uint64_t limit) { return (state = mix_bits(state)) % limit; };
    Octets data = {0};
    const std::uint64_t alphabet = 1 + below(256);
    for (const std::size_t size = below(2 << below(17)); data.size() < size;) {
      const std::uint64_t kind = below(3);
      const std::size_t distance = kind == 0 ? 1 : 1 + below(data.size());
      for (std::uint64_t left = below(2 << below(10)); left > 0; --left) {
        data.push_back(kind == 2 ? static_cast<std::uint8_t>(below(alphabet))
                                 : data[data.size() - distance]);
      }
    }
    round_trip(data);
  }
}

TEST_CASE("Huffman codes are complete and within their limit") {
  std::vector<std::uint32_t> counts = {1, 1};  // Fibonacci numbers make the deepest tree.
  for (; counts.size() < 45; counts.push_back(counts.back() + counts[counts.size() - 2])) {
    for (const int longest : {7, 14}) {
      std::vector<Code> codes(counts.size());
      make_huffman_codes(counts, longest, codes);
      double space = 0;
      for (const Code code : codes) space += std::ldexp(1, -static_cast<int>(code.count));
      CHECK(space == 1);
      CHECK(std::ranges::max(codes, {}, &Code::count).count <= static_cast<unsigned>(longest));
    }
  }
}

TEST_CASE("the Paeth filter is that of the specification for all neighbours") {
  const Simd simd = GENERATE(from_range(supported_simd()));
  Octets samples(2 * 65536 + kFilterSlack);
  Octets above = samples;
  Octets residuals(samples.size() + 1);
  int wrong = 0;
  for (int corner = 0; corner < 256; ++corner) {
    for (int i = 0; i < 65536; ++i) {
      samples[2 * i] = static_cast<std::uint8_t>(i);
      above[2 * i] = static_cast<std::uint8_t>(corner);
      above[2 * i + 1] = static_cast<std::uint8_t>(i >> 8);
    }
    filter_row(simd, PngFilter::paeth, {samples.data(), above.data(), 2 << 16, 1},
               residuals.data());
    for (int i = 0; i < 65536; ++i) {
      const int guess = (i & 255) + (i >> 8) - corner;
      int best = i & 255;
      for (const int other : {i >> 8, corner}) {
        if (std::abs(guess - other) < std::abs(guess - best)) best = other;
      }
      wrong += residuals[2 * i + 2] == static_cast<std::uint8_t>(-best) ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
}

struct Decoded {
  std::array<unsigned, 4> width_height_bits_channels;
  Octets samples;
};

/// libpng aborts on any fault, checksums included.
Decoded read_with_libpng(const std::filesystem::path& path) {
  const auto die = [](png_structp, const char* message) {
    std::fputs(message, stderr);
    std::abort();
  };
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, die, die);
  png_infop info = png_create_info_struct(png);
  std::FILE* file = std::fopen(path.c_str(), "rb");
  png_init_io(png, file);
  png_read_png(png, info, PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
  Decoded decoded = {{png_get_image_width(png, info), png_get_image_height(png, info),
                      png_get_bit_depth(png, info), png_get_channels(png, info)}};
  for (const png_bytep row : std::span(png_get_rows(png, info), png_get_image_height(png, info))) {
    decoded.samples.insert(decoded.samples.end(), row, row + png_get_rowbytes(png, info));
  }
  png_destroy_read_struct(&png, &info, nullptr);
  std::fclose(file);
  return decoded;
}

std::size_t size_with_libpng(const ImageSpec& spec, const Octets& samples) {
  std::size_t size = 0;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto count = [](png_structp from, png_bytep, std::size_t bytes) {
    *static_cast<std::size_t*>(png_get_io_ptr(from)) += bytes;
  };
  png_set_write_fn(png, &size, count, nullptr);
  png_set_IHDR(png, info, spec.width, spec.height, spec.encoding.bits(),
               spec.channels == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, 0, 0, 0);
  png_write_info(png, info);
  png_set_swap(png);
  for (int y = 0; y < spec.height; ++y)
    png_write_row(png, &samples[samples.size() / spec.height * y]);
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  return size;
}

/// The size of the file, once libpng has given its samples back.
std::size_t check_png(const ImageSpec& spec, const Picture& picture, const TempFolder& folder) {
  const std::size_t size = picture.save(spec, folder).size();
  const Decoded decoded = read_with_libpng(folder / "picture");
  const int channels = spec.channels == 2 ? 3 : spec.channels;
  CHECK(std::ranges::equal(decoded.width_height_bits_channels,
                           std::array{spec.width, spec.height, spec.encoding.bits(), channels}));
  CHECK(same(decoded.samples, picture.pack(spec).bytes));
  return size;
}

/// Eight octaves of value noise in 0..1.
double hills(int x, int y, int channel) {
  double sum = 0;
  for (int cell = 512; cell >= 4; cell /= 2) {
    const auto ease = [&](int i) {
      const double t = static_cast<double>(i & (cell - 1)) / cell;
      return t * t * (3 - 2 * t);
    };
    const auto row = [&](int j) {
      return std::lerp(white_noise(x / cell, j, cell + channel),
                       white_noise(x / cell + 1, j, cell + channel), ease(x));
    };
    sum += std::lerp(row(y / cell), row(y / cell + 1), ease(y)) * cell / 1024;
  }
  return sum;
}

TEST_CASE("libpng and pngcheck read every kind of PNG, and all targets write the same bytes") {
  const TempFolder folder;
  const auto [width, height] =
      GENERATE(table<int, int>({{1, 1}, {1, 70}, {67, 33}, {9001, 3}, {1500, 40}}));
  ImageSpec spec = spec_of("png", GENERATE(8, 16), GENERATE(1, 2, 3, 4), width, height);
  spec.options.compress_small = GENERATE(false, true);
  CAPTURE(spec.width, spec.height, spec.encoding.bits(), spec.channels,
          spec.options.compress_small);
  const Picture picture(spec, [](int x, int y, int c) {
    return y % 32 > 29 ? white_noise(x, y, c) : lopsided_ramp(x, y, c);
  });
  check_png(spec, picture, folder);
  CHECK(std::system(("pngcheck -q '" + (folder / "picture").string() + "'").c_str()) == 0);
  const std::string bytes = folder.read("picture");
  for (const Simd simd : supported_simd()) {
    spec.simd = simd;
    CHECK(same(picture.save(spec, folder), bytes));
  }
}

TEST_CASE("a ramp keeps all 65,536 levels") {
  const TempFolder folder;
  ImageSpec spec = spec_of("png", 16, 1, 512, 128);
  spec.low = -1;
  Picture(spec, [](int x, int y, int) { return (y * 512 + x) / 32767.5 - 1; }).save(spec, folder);
  const auto levels = values_in<std::uint16_t>(read_with_libpng(folder / "picture").samples);
  CHECK(levels.size() == 65536);
  CHECK(std::ranges::adjacent_find(levels, [](int a, int b) { return b != a + 1; }) ==
        levels.end());
}

TEST_CASE("only colour has a colour chunk, and nothing has any other") {
  const TempFolder folder;
  ImageSpec spec = spec_of("png", 8, 3, 5, 5);
  spec.type = GENERATE(PixelType::color, PixelType::normal, PixelType::data);
  const std::string bytes = Picture(spec, lopsided_ramp).save(spec, folder);
  std::string chunks;
  for (std::size_t at = 8; at < bytes.size();) {
    chunks += bytes.substr(at + 4, 4);
    at += 12 + png_get_uint_32(reinterpret_cast<png_const_bytep>(&bytes[at]));
  }
  CHECK(chunks == (spec.type == PixelType::color ? "IHDRsRGBIDATIEND" : "IHDRIDATIEND"));
}

TEST_CASE("small is no larger than libpng's default, and fast comes near it") {
  struct Kind {
    std::string name;
    int bits;
    int channels;
    double fast_share;  ///< Of the raw size at the large size; 0 for 1.1 times libpng's.
    PixelFunction value;
  };
  const std::vector<Kind> kinds = {
      {"height", 16, 1, 0, hills},
      {"slopes", 8, 3, 0.5,
       [](int x, int y, int c) { return 0.5 + 20 * (hills(x + c, y + 1, 0) - hills(x, y, 0)); }},
      {"mask", 8, 1, 0.1, [](int x, int y, int) { return 40 * hills(x, y, 0) - 20; }},
      {"black", 16, 3, 0.003, [](int, int, int) { return 0; }},
      {"flat", 8, 3, 0.005, [](int, int, int c) { return 0.3 * c; }},
      {"repeating", 16, 3, 0.04,
       [](int x, int y, int c) { return white_noise(x % 20, y % 50, c); }},
      {"plain, then busy, then plain", 16, 3, 0.03,
       [](int x, int y, int c) { return y / 8 == 20 ? white_noise(x, y, c) : 0.5; }}};
  const TempFolder folder;
  for (const Kind& kind : kinds) {
    for (const int width : {16, 150, 2100}) {
      ImageSpec spec = spec_of("png", kind.bits, kind.channels, width, std::min(width, 530));
      CAPTURE(kind.name, width);
      const Picture picture(spec, kind.value);
      const Octets samples = picture.pack(spec).bytes;
      const std::size_t usual = size_with_libpng(spec, samples);
      const auto fast = static_cast<double>(check_png(spec, picture, folder));
      if (width == 2100) {
        CHECK(fast <= (kind.fast_share == 0
                           ? 1.1 * static_cast<double>(usual)
                           : kind.fast_share * static_cast<double>(samples.size())));
      }
      spec.options.compress_small = true;
      CHECK(check_png(spec, picture, folder) <= usual);
    }
  }
}

}  // namespace
}  // namespace texkiln::test
