// Comparing pictures, and the reports and heat maps that come of it.
#include "verify/compare/compare.h"

#include <nlohmann/json.hpp>

#include "formats/read/load_image.h"
#include "formats/written_picture.h"
#include "support/catch.h"
#include "verify/cases.h"
#include "verify/compare/compare_report.h"
#include "verify/pictures.h"

namespace texkiln::test {
namespace {

double ramp(int x, int y) { return x + y % 100; }

/// The ramp, 3 higher at 5,2 and 7 lower at 20,290.
double dented(int x, int y) {
  return ramp(x, y) + (x == 5 && y == 2 ? 3 : 0) - (x == 20 && y == 290 ? 7 : 0);
}

}  // namespace

TEST_CASE("a comparison says how many pixels differ, by how much and where") {
  const TempFolder folder;
  const auto a = write_png(folder / "a.png", 30, 300, 1, ramp);
  const auto b = write_png(folder / "b.png", 30, 300, 1, dented);
  CHECK(describe(compare_files(a, a, {})) == "identical pixels");
  CHECK(describe(compare_files(a, b, {})) ==
        "2 of 9000 pixels (0.0222%) differ, between 5,2 and 20,290; mean 5 steps, largest 7 steps "
        "at 20,290 (110 against 103)");
  CHECK(compare_files(a, b, {3}).differences.count == 1);
  CHECK_FALSE(compare_files(a, b, {6.9}).passed());
  CHECK(compare_files(a, b, {7}).passed());

  const Comparison color =
      compare_files(write_png(a, 10, 300, 3, ramp), write_png(b, 10, 300, 3, dented), {});
  CHECK(color.differences.worst == PixelPlace{6, 290});
  CHECK(color.differences.worst_channel == 2);
}

TEST_CASE("the tolerance of floats is in values, and NaN never passes") {
  const TempFolder folder;
  const auto compare = [&](const char* a, const char* b, double tolerance) {
    return compare_files(folder.write("a.csv", a), folder.write("b.csv", b), {tolerance});
  };
  CHECK(compare("1,0,inf", "1.25,-0,inf", 0.25).passed());
  CHECK(compare("1,0", "1.25,0", 0.24).verdict == Verdict::pixels_differ);
  CHECK(compare("1,inf", "1,5", 1e30).verdict == Verdict::pixels_differ);
  CHECK(compare("1,nan", "1,nan", 1e30).verdict == Verdict::nan);
  CHECK_THAT(describe(compare("1,2\n3,4", "9,2\nNaN,nan", 0)),
             has("b.csv` holds it in 2 pixels, first at 0,1") && !has("a.csv"));
}

TEST_CASE("each kind of mismatch is its own failure") {
  const TempFolder folder;
  const auto a = write_png(folder / "a.png", 6, 4, 1, ramp);
  for (const auto& [other, verdict, text] :
       {std::tuple(write_png(folder / "b.png", 4, 6, 1, ramp), Verdict::size_mismatch, "is 4x6"),
        {folder.write("b.r8", "abcde"), Verdict::size_mismatch, "too few samples"},
        {write_png(folder / "c.png", 6, 4, 3, ramp), Verdict::channel_mismatch, "has 3 channels"},
        {folder.write("b.r16", raw_bytes<std::uint16_t>(6, 4, ramp)), Verdict::bit_depth_mismatch,
         "is 16-bit"},
        {folder / "none.png", Verdict::missing_file, "none.png` does not exist"}}) {
    for (const Comparison& result : {compare_files(a, other, {}), compare_files(other, a, {})}) {
      CHECK(result.verdict == verdict);
      CHECK(result.pixels == 0);
      CHECK_THAT(describe(result), has(text));
    }
  }
}

TEST_CASE("a headerless file takes a given size, the other file's or a square's") {
  const TempFolder folder;
  const auto raw = folder.write("a.raw", raw_bytes<std::uint8_t>(6, 4, ramp));
  const Comparison borrowed = compare_files(raw, write_png(folder / "a.png", 2, 4, 3, ramp), {});
  CHECK(borrowed.passed());
  CHECK_THAT(describe(borrowed), has("taken to be 2x4"));
  CHECK(compare_files(raw, raw, {}, {3, 4}).pixels == 12);
  CHECK_THAT(error_from([&] { compare_files(raw, raw, {}); }), has("give its size"));
  const auto square = folder.write("b.r8", "abcd");
  CHECK_THAT(describe(compare_files(square, square, {})), has("a square, 2x2"));
}

TEST_CASE("rows in memory are compared in every slice and mip level") {
  const TempFolder folder;
  const ImageInfo chain{.width = 4, .height = 4, .depth = 4, .mip_levels = 3};
  const std::vector<std::byte> zeros(64 + 8 + 1);
  std::vector<std::byte> changed = zeros;
  changed[64 + 5] = std::byte{9};
  MemoryRows a(chain, zeros);
  MemoryRows b(chain, changed);
  const Comparison result = compare_rows({"a", a}, {"b", b}, {0, folder / "heat.png"});
  CHECK(result.pixels == 73);
  CHECK(result.differences.worst == PixelPlace{1, 0, 1, 1});
  CHECK(result.differences.box_min == PixelPlace{2, 0, 2});
  CHECK(result.differences.box_max == PixelPlace{3, 1, 3});
  CHECK(load_image({result.heat_map}).channels.at(0).at(1, 16 + 2) == 1);

  const std::array<float, 4> floats = {1, 2, 3, 4};
  MemoryRows baked({1, 1, 2, SampleKind::floating, 32, 2}, std::as_bytes(std::span(floats)));
  CHECK(compare_file_with_rows(folder / "a.csv", {"bake", baked}, {}).verdict ==
        Verdict::missing_file);
  CHECK(compare_file_with_rows(folder.write("a.csv", "1,2\n3,4"), {"bake", baked}, {}).passed());
}

TEST_CASE("every lossless format that texkiln writes equals the rows that went into it") {
  const TempFolder folder;
  for (const std::string& name : format_names()) {
    const Format& format = format_from_name(name);
    if (format.has(Format::mesh) || format.has(Format::lossy)) continue;
    for (const Encoding encoding : format.writing.encodings) {
      const int bits = encoding.bits();
      for (int channels = 1; channels <= 4; ++channels) {
        CAPTURE(name, bits, channels);
        ImageSpec spec = spec_of(name, bits, channels, 19, 70);
        spec.depth = format.has(Format::volume) ? 2 : 1;
        spec.options.compress_small = channels % 2 == 0;
        spec.grey_as_rgb = name == "bmp" && channels == 1;  // BMP has no grey.
        const Picture picture(spec, white_noise);
        const auto path =
            folder.write("a" + std::string(format.extension), picture.save(spec, folder));
        const Octets packed = picture.pack(spec).bytes;
        const SampleKind kind =
            encoding.is_float() ? SampleKind::floating : SampleKind::unsigned_integer;
        MemoryRows rows({19, 70, Packer(spec).channels(), kind, bits, spec.depth},
                        std::as_bytes(std::span(packed)));
        CHECK_THAT(describe(compare_file_with_rows(path, {"rows", rows}, {})), has("identical"));
      }
    }
  }
}

TEST_CASE("a heat map is bright just where pixels differ") {
  const TempFolder folder;
  const auto a = write_png(folder / "a.png", 30, 300, 1, ramp);
  const auto b = write_png(folder / "b.png", 30, 300, 1, dented);
  const CompareOptions options{0, folder / "diff/heat.png"};
  CHECK(compare_files(a, a, options).heat_map.empty());
  CHECK_FALSE(std::filesystem::exists(folder / "diff"));

  const LoadedImage heat = load_image({compare_files(a, b, options).heat_map});
  const Plane& red = heat.channels.at(0);
  CHECK(std::ranges::count_if(red.values, [](float value) { return value > 0.3; }) == 2);
  CHECK(red.at(5, 2) == 1);
  CHECK(red.at(29, 299) == Approx(0.25 * ramp(29, 299) / 255).margin(0.003));
  CHECK(heat.channels.at(1).at(20, 290) > heat.channels.at(1).at(5, 2));
}

TEST_CASE("users' names stay text in the reports") {
  const TempFolder folder;
  const std::string name = "<a b=\"&'\">\n\x1b]]>caf\xC3\xA9\xE9\xEF\xBF\xBF";
  const auto a = folder.write("a.csv", "1,2");
  const std::vector<CaseResult> cases = {
      case_of("good", compare_files(a, a, {})),
      case_of(name, compare_files(a, folder.write(name + ".csv", "1,2.5"), {})),
      case_of("gone", compare_files(a, folder / name, {}))};

  const auto json = nlohmann::json::parse(json_report(cases));
  CHECK(json["passed"] == false);
  CHECK(json["cases"][0]["failure"].is_null());
  CHECK(json["cases"][1]["name"] == "<a b=\"&'\">\n\x1b]]>caf\xC3\xA9\xEF\xBF\xBD\xEF\xBF\xBF");
  CHECK(json["cases"][1]["comparison"]["largest_difference"] == 0.5);
  CHECK(json["cases"][1]["comparison"]["worst"]["x"] == 1);
  CHECK(json["cases"][2]["failure"] == "missing_file");

  const std::string xml = junit_report("R&D", cases);
  CHECK_THAT(
      xml,
      has(R"(<testsuite name="R&amp;D" tests="3" failures="2")") &&
          has("<failure type=\"pixels_differ\"") &&
          has("name=\"&lt;a "
              "b=&quot;&amp;&apos;&quot;&gt;\\x0a\\x1b]]&gt;caf\xC3\xA9\\xe9\\xef\\xbf\\xbf\""));
  CHECK(xml.find_first_of("\x1b\xE9") == std::string::npos);
  CHECK_THAT(cases[2].message, !has("\n"));
}

}  // namespace texkiln::test
