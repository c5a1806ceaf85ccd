// Choosing a format, and every format but PNG read back by another library or by its definition.
#include <IL/il.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>  // Or clang-tidy takes its forward declaration for our OutputFile.
#include <stb_image.h>
#include <tiffio.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/written_picture.h"
#include "support/catch.h"
#include "support/worst.h"

namespace texkiln::test {
namespace {

TEST_CASE("formats and bits are found from what people type") {
  for (const std::string& name : format_names()) {
    const Format& format = format_from_name(name);
    CHECK(format.name == name);
    CHECK(&format_from_path("a.b/c" + std::string(format.extension)) == &format);
  }
  CHECK(format_from_path("A.JPEG").name == "jpeg");
  CHECK(format_from_name("Tif").name == "tiff");
  CHECK_THAT(error_from([] { format_from_path("a.pgn"); }), has("did you mean `png`"));
  CHECK_THAT(error_from([] { format_from_path("a.png/b"); }), has("no extension"));
  CHECK_THAT(error_from([] { format_from_name("webp"); }), has("no format `webp`"));

  const auto encoding = [](const char* format, std::optional<int> bits, bool is_height) {
    return choose_encoding(format_from_name(format), bits, is_height);
  };
  CHECK(encoding("png", {}, true) == kUint16);
  CHECK(encoding("png", {}, false) == kUint8);
  CHECK(encoding("raw", {}, false) == kUint16);
  CHECK(encoding("exr", {}, true) == kFloat);
  CHECK_THAT(error_from([&] { encoding("png", 32, true); }), has("8 or 16") && has("exr"));
  CHECK_THAT(error_from([&] { encoding("r8", 0, true); }), has("not 0"));
  CHECK(encoding("exr", 16, false) == kHalf);
  CHECK(encoding("tiff", 16, false) == kUint16);
}

TEST_CASE("what a format cannot hold is refused") {
  const auto refusal = [](const ImageSpec& spec) { return error_from([&] { validate(spec); }); };
  const Format* png = &format_from_name("png");
  CHECK_THAT(refusal({&format_from_name("jpeg"), PixelType::color, 4, 9, 9}),
             has("alpha") && has("png"));
  CHECK_THAT(refusal(spec_of("hdr", 32, 4, 9, 9)), has("fourth channel"));
  CHECK_THAT(refusal(spec_of("tga", 8, 1, 65536, 1)), has("65535"));
  CHECK_THAT(refusal(spec_of("bmp", 8, 4, 23171, 23171)), has("23170x23170"));
  CHECK_THAT(refusal(spec_of("glb", 32, 4, 8758, 8758)), has("4 GiB"));
  CHECK_THAT(refusal(spec_of("obj", 32, 4, 9, 1)), has("2x2"));
  CHECK_THAT(refusal({.format = png, .width = 9, .height = 9, .depth = 2}), has("{z}"));
  CHECK_THAT(refusal({.format = png, .width = 9, .height = 9, .mip_levels = 2}), has("{mip}"));
  CHECK_THAT(refusal({.format = png, .width = 9, .height = 9, .low = 1}), has("1..1"));
  CHECK_THAT(refusal({.format = png, .width = 9, .height = 9, .bottom_up = true}), has("raw"));
}

TEST_CASE("raw and CSV files are laid out as promised") {
  const TempFolder folder;
  ImageSpec spec = spec_of("r16", 16, 1, 2, 2);
  spec.depth = 2;
  spec.high = 65535;
  const Picture letters(spec, [](int x, int y, int) { return 'A' + y + 256 * ('a' + x); });
  CHECK(letters.save(spec, folder) == "AaAbBaBbCaCbDaDb");
  spec.bottom_up = true;
  CHECK(letters.save(spec, folder) == "BaBbAaAbDaDbCaCb");

  spec = spec_of("r32", 32, 1, 1, 100);
  spec.bottom_up = true;
  const auto rows =
      values_in<float>(Picture(spec, [](int, int y, int) { return y; }).save(spec, folder));
  CHECK(rows.size() == 100);
  CHECK(std::ranges::adjacent_find(rows, std::less_equal()) == rows.end());

  spec = spec_of("csv", 32, 2, 2, 2);
  const std::array<double, 8> values = {-0.0,           0.1, 1, -2.5, 1e10, -1.17549435e-38,
                                        -1.23456789e-4, 7};
  CHECK(Picture(spec, [&](int x, int y, int c) {
          return values[4 * y + 2 * x + c];
        }).save(spec, folder) == "0,0.100000001,1,-2.5\n1e+10,-1.17549435e-38,-0.00012345679,7\n");
}

TEST_CASE("OpenEXR reads EXR files back exactly") {
  const TempFolder folder;
  const auto [width, height] = GENERATE(table<int, int>({{1, 1}, {37, 70}, {1030, 65}}));
  ImageSpec spec = spec_of("exr", GENERATE(16, 32), GENERATE(1, 3, 4), width, height);
  spec.options.compress_small = GENERATE(false, true);
  CAPTURE(spec.width, spec.encoding.bits(), spec.channels, spec.options.compress_small);
  const Picture picture(spec, [](int x, int y, int c) {
    return y < 32 ? lopsided_ramp(x, y, c) : 1000 * white_noise(x, y, c) - 500;
  });
  const std::size_t size = picture.save(spec, folder).size();
  const Octets expected = picture.pack(spec).bytes;
  if (spec.width > 1) CHECK((size < expected.size()) == (spec.options.compress_small));

  Imf::InputFile file((folder / "picture").c_str());
  REQUIRE(file.header().dataWindow() == Imath::Box2i({0, 0}, {spec.width - 1, spec.height - 1}));
  CHECK(file.header().displayWindow() == file.header().dataWindow());
  CHECK(file.isComplete());
  Octets samples(expected.size());
  Imf::FrameBuffer frame;
  const std::size_t pixel_bytes = spec.channels * spec.encoding.bits() / 8;
  for (int c = 0; c < spec.channels; ++c) {
    const std::string name(1, spec.channels == 1 ? 'Y' : "RGBA"[c]);
    const Imf::PixelType type = spec.encoding.bits() == 16 ? Imf::HALF : Imf::FLOAT;
    CHECK(file.header().channels()[name].type == type);
    frame.insert(name, {type, reinterpret_cast<char*>(&samples[c * spec.encoding.bits() / 8]),
                        pixel_bytes, pixel_bytes * spec.width});
  }
  file.setFrameBuffer(frame);
  file.readPixels(0, spec.height - 1);
  CHECK(same(samples, expected));
}

TEST_CASE("libtiff reads TIFF files back exactly") {
  const TempFolder folder;
  ImageSpec spec = spec_of("tiff", GENERATE(8, 16, 32), GENERATE(1, 3, 4), GENERATE(1, 37), 71);
  spec.options.compress_small = GENERATE(false, true);
  const Picture picture(spec, lopsided_ramp);
  picture.save(spec, folder);
  TIFF* tiff = TIFFOpen((folder / "picture").c_str(), "r");
  REQUIRE(tiff != nullptr);
  const auto field = [&](std::uint32_t tag) {
    int value = 0;  // Little-endian, so it takes 16-bit fields too.
    TIFFGetField(tiff, tag, &value);
    return value;
  };
  CHECK(field(TIFFTAG_IMAGEWIDTH) == spec.width);
  CHECK(field(TIFFTAG_BITSPERSAMPLE) == spec.encoding.bits());
  CHECK(field(TIFFTAG_SAMPLEFORMAT) ==
        (spec.encoding.bits() == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT));
  CHECK((field(TIFFTAG_COMPRESSION) == COMPRESSION_NONE) == (!spec.options.compress_small));
  const tmsize_t row_bytes = TIFFScanlineSize(tiff);
  Octets samples(row_bytes * field(TIFFTAG_IMAGELENGTH));
  for (int y = 0; y < field(TIFFTAG_IMAGELENGTH); ++y)
    TIFFReadScanline(tiff, &samples[y * row_bytes], y);
  TIFFClose(tiff);
  CHECK(same(samples, picture.pack(spec).bytes));
}

TEST_CASE("stb_image reads TGA and BMP back exactly, and JPEG and HDR closely") {
  const TempFolder folder;
  const auto [format, tolerance] = GENERATE(table<const char*, double>(
      {{"tga", 0.5 / 255}, {"bmp", 0.5 / 255}, {"jpeg", 4.0 / 255}, {"hdr", 1.0 / 256}}));
  const ImageSpec spec = spec_of(format, format_from_name(format).writing.encodings[0].bits(),
                                 GENERATE(1, 3, 4), 13, 35);
  if (spec.channels == 4 && !spec.format->has(Format::four_channels)) return;
  const Picture picture(spec, [](int x, int y, int c) { return 0.01 * x + 0.007 * y + 0.2 * c; });
  picture.save(spec, folder);
  std::array<int, 3> shape = {};
  stbi_ldr_to_hdr_gamma(1);
  const std::unique_ptr<float, void (*)(void*)> samples(
      stbi_loadf((folder / "picture").c_str(), &shape[0], &shape[1], &shape[2], 4),
      stbi_image_free);
  REQUIRE((shape[0] == 13 && shape[1] == 35));
  double worst = 0;
  for (int i = 0; i < 13 * 35; ++i) {
    for (int c = 0; c < spec.channels; ++c) {
      worst = worse(worst, std::abs(samples.get()[4 * i + c] - picture.at(i % 13, i / 13, c)));
    }
  }
  CHECK(worst <= tolerance + 1e-7);
}

TEST_CASE("DevIL reads DDS volumes and their mips back exactly") {
  const TempFolder folder;
  const auto [bits, channels] =
      GENERATE(table<int, int>({{8, 1}, {8, 3}, {8, 4}, {16, 1}, {32, 1}, {32, 4}}));
  ImageSpec spec = spec_of("dds", bits, channels, 12, 40);
  spec.depth = GENERATE(1, 6);
  spec.mip_levels = GENERATE(1, 6);
  spec.largest_level = {spec.width, spec.height, spec.depth};
  std::vector<std::pair<ImageSpec, Octets>> levels;
  OutputFile file(folder / "a.dds");
  for (; spec.mip_level < spec.mip_levels; ++spec.mip_level) {
    const Picture picture(spec,
                          [&](int x, int y, int c) { return white_noise(x, y, c + spec.height); });
    picture.write(spec, file);
    levels.emplace_back(spec, picture.pack(spec).bytes);
    for (int* side : {&spec.width, &spec.height, &spec.depth}) *side = std::max(1, *side / 2);
  }
  file.commit();

  ilInit();
  const ILuint image = ilGenImage();
  ilBindImage(image);
  REQUIRE(ilLoad(IL_DDS, (folder / "a.dds").c_str()));
  CHECK(ilGetInteger(IL_NUM_MIPMAPS) == spec.mip_levels - 1);
  for (const auto& [level, expected] : levels) {
    CAPTURE(level.encoding.bits(), level.channels, level.depth, level.mip_level);
    ilBindImage(image);
    REQUIRE(ilActiveMipmap(level.mip_level));
    CHECK(ilGetInteger(IL_IMAGE_WIDTH) == level.width);
    CHECK(ilGetInteger(IL_IMAGE_DEPTH) == level.depth);
    // DevIL adds two channels to grey floats.
    const int step = ilGetInteger(IL_IMAGE_BYTES_PER_PIXEL);
    const std::size_t kept = Packer(level).pixel_bytes();
    Octets samples;
    for (int at = 0; at < ilGetInteger(IL_IMAGE_SIZE_OF_DATA); at += step) {
      samples.insert(samples.end(), ilGetData() + at, ilGetData() + at + kept);
    }
    CHECK(same(samples, expected));
  }
  ilShutDown();
}

TEST_CASE("DDS headers name the formats that DevIL cannot read as Microsoft's reference does") {
  const TempFolder folder;
  // The pixel format's flags, code, bits and masks, the caps, and any DX10 header.
  const auto words = [&](PixelType type, int bits, int channels, int depth) {
    const Format& dds = format_from_name("dds");
    const ImageSpec spec = {.format = &dds,
                            .type = type,
                            .channels = channels,
                            .width = 2,
                            .height = 2,
                            .depth = depth,
                            .encoding = choose_encoding(dds, bits)};
    const Picture picture(spec, lopsided_ramp);
    std::string bytes = picture.save(spec, folder);
    bytes.resize(bytes.size() - picture.pack(spec).bytes.size());
    return values_in<std::uint32_t>(bytes.erase(116, 12).substr(80));
  };
  using Words = std::vector<std::uint32_t>;
  constexpr std::uint32_t kDx10 = 0x30315844;
  CHECK(words(PixelType::color, 8, 3, 2) ==
        Words{4, kDx10, 0, 0, 0, 0, 0, 0x1008, 0x200000, 29, 4, 0, 1, 0});
  CHECK(words(PixelType::data, 8, 2, 1) ==
        Words{4, kDx10, 0, 0, 0, 0, 0, 0x1000, 0, 49, 3, 0, 1, 0});
  CHECK(words(PixelType::data, 16, 2, 1) ==
        Words{0x40, 0, 32, 0xFFFF, 0xFFFF0000, 0, 0, 0x1000, 0});
  CHECK(words(PixelType::data, 16, 4, 1)[1] == 36);
  CHECK(words(PixelType::data, 32, 2, 1)[1] == 115);
}

/// The plane of height 3·column − 8·row at a pitch of 2, with a normal that is not of unit length.
double tilted_plane(int x, int y, int c) { return std::array{3.0 * x - 8 * y, -1.5, -4.0, 1.0}[c]; }

TEST_CASE("an OBJ mesh has Y up, V up and faces that are anticlockwise from above") {
  const TempFolder folder;
  ImageSpec spec = spec_of("obj", 32, 4, 2, 2);
  spec.mesh = {1e9, -2, 2, 0.25, 0, 0.5, 1};
  const std::string normal = "vn -0.341881722 0.227921158 0.911684632\n";
  CHECK(Picture(spec, tilted_plane).save(spec, folder) ==
        "v 1000000000 0 -2\nvt 0.25 1\n" + normal + "v 1000000002 3 -2\nvt 0.75 1\n" + normal +
            "v 1000000000 -8 0\nvt 0.25 0\n" + normal + "v 1000000002 -5 0\nvt 0.75 0\n" + normal +
            "f 1/1/1 3/3/3 2/2/2\nf 2/2/2 3/3/3 4/4/4\n");
}

TEST_CASE("a glTF mesh covers its plane with triangles that face as its normals do") {
  const TempFolder folder;
  ImageSpec spec = spec_of("glb", 32, 4, 5, 70);
  spec.mesh = {GENERATE(10.0, 1e9), -2, 2, 0, 0, 0.25, 1.0 / 69};
  const std::string bytes = Picture(spec, tilted_plane).save(spec, folder);
  const auto head = values_in<std::uint32_t>(bytes.substr(0, 20));
  CHECK(head[2] == bytes.size());
  const auto json = nlohmann::json::parse(bytes.substr(20, head[3]));
  const std::string binary = bytes.substr(28 + head[3]);
  const auto split = json["bufferViews"][1]["byteOffset"].get<std::size_t>();
  const auto vertices = values_in<std::array<float, 8>>(binary.substr(0, split));
  const auto triangles = values_in<std::array<std::uint32_t, 3>>(binary.substr(split));

  const auto left =
      static_cast<float>(spec.mesh.x - json["nodes"][0]["translation"][0].get<double>());
  using Floats = std::vector<float>;
  CHECK(left == (spec.mesh.x == 10 ? 10 : 0));
  CHECK(json["accessors"][0]["min"].get<Floats>() == Floats{left, -552, -2});
  CHECK(json["accessors"][0]["max"].get<Floats>() == Floats{left + 8, 12, 136});
  REQUIRE(vertices.size() == 5 * 70);
  CHECK((vertices[4][6] == 1 && vertices[4][7] == 0 && vertices.back()[7] == 1));
  REQUIRE(triangles.size() == 2 * 4 * 69);
  CHECK(std::ranges::adjacent_find(triangles, std::greater_equal()) == triangles.end());
  double worst = 0;
  for (const auto& corners : triangles) {
    const auto edge = [&](int to, int axis) {
      return vertices.at(corners[to])[axis % 3] - vertices.at(corners[0])[axis % 3];
    };
    for (int axis = 0; axis < 3; ++axis) {
      const double cross =
          edge(1, axis + 1) * edge(2, axis + 2) - edge(1, axis + 2) * edge(2, axis + 1);
      worst = worse(worst, std::abs(cross / std::hypot(6, 4, 16) - vertices[corners[0]][3 + axis]));
    }
  }
  CHECK(worst < 1e-6);
}

}  // namespace
}  // namespace texkiln::test
