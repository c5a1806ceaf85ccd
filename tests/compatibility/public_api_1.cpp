// Uses every declaration that include/texkiln had in release 1, as a program of that time could.
// It must always compile and pass, so it is never changed. A later release adds public_api_N.cpp.
#include <array>
#include <concepts>
#include <cstdio>
#include <type_traits>

#include "public_api.h"
#include "texkiln/error.h"
#include "texkiln/image.h"
#include "texkiln/options.h"
#include "texkiln/report.h"
#include "texkiln/texkiln.h"

namespace texkiln::test {
namespace {

using std::string;
using std::string_view;
using std::filesystem::path;
using Pair = std::optional<std::array<int, 2>>;
using Range = std::optional<std::array<double, 2>>;
using Strings = std::vector<string>;
using Doubles = std::vector<double>;

static_assert(std::is_same_v<std::underlying_type_t<ErrorKind>, int>);
static_assert(ErrorKind::check_failed == ErrorKind{1});
static_assert(ErrorKind::bad_input == ErrorKind{2});
static_assert(ErrorKind::resource == ErrorKind{3});

static_assert(std::is_same_v<std::underlying_type_t<PixelType>, int>);
static_assert(PixelType::number == PixelType{0});
static_assert(PixelType::color == PixelType{1});
static_assert(PixelType::normal == PixelType{2});
static_assert(PixelType::data == PixelType{3});

static_assert(std::is_convertible_v<Error*, std::runtime_error*>);
static_assert(noexcept(std::declval<const Error&>().kind()));
static_assert(std::is_nothrow_move_constructible_v<Preset>);
static_assert(std::is_nothrow_move_assignable_v<Preset>);
static_assert(std::is_nothrow_destructible_v<Preset>);

// Functions are called and not pointed at, since they may gain overloads or default arguments.
static_assert(requires(const Error error, const Image image, Preset preset, string_view text,
                       const path file, const RunOptions run, const FileOptions files) {
  { error.kind() } -> std::same_as<ErrorKind>;
  { image.index(0, 0, 0) } -> std::same_as<std::size_t>;
  { image.at(0, 0, 0) } -> std::same_as<float>;
  { version() } -> std::same_as<string_view>;
  { Preset::built_in(text) } -> std::same_as<Preset>;
  { Preset::from_file(file) } -> std::same_as<Preset>;
  { Preset::from_text(text) } -> std::same_as<Preset>;
  { preset.set(text, text) } -> std::same_as<Preset&>;
  { preset.set_canvas(text, text) } -> std::same_as<Preset&>;
  { preset.outputs() } -> std::same_as<std::vector<OutputInfo>>;
  { preset.warnings() } -> std::same_as<Strings>;
  { preset.bake() } -> std::same_as<Image>;
  { preset.bake(text) } -> std::same_as<Image>;
  { preset.bake(text, run) } -> std::same_as<Image>;
  { preset.bake_files(files) } -> std::same_as<Report>;
  { preset.bake_files(files, run) } -> std::same_as<Report>;
});

void check_image_fields() {
  check_fields(field<std::int64_t>(&Rect::x, 0, 1), field<std::int64_t>(&Rect::y, 0, 2),
               field<int>(&Rect::width, 0, 3), field<int>(&Rect::height, 0, 4));
  check_fields(field<PixelType>(&Image::type, PixelType::number, PixelType::data),
               field<int>(&Image::width, 0, 2), field<int>(&Image::height, 0, 3),
               field<int>(&Image::depth, 1, 4), field<int>(&Image::channels, 1, 5),
               field<std::vector<float>>(&Image::samples, {}, {6}));
  check_fields(field<string>(&OutputInfo::name, "", "a"),
               field<PixelType>(&OutputInfo::type, PixelType::number, PixelType::data),
               field<int>(&OutputInfo::channels, 1, 2));
}

void check_option_fields() {
  using Run = RunOptions;
  check_fields(field<std::optional<Rect>>(&Run::window, {}, Rect{1, 2, 3, 4}),
               field<int>(&Run::samples, 1, 2), field<int>(&Run::threads, 0, 3),
               field<int>(&Run::block, 0, 4), field<string>(&Run::simd, "", "a"),
               field<path>(&Run::cache, "", "b"),
               field<std::function<void(string_view, double)>>(&Run::progress, {},
                                                               [](string_view, double) {}));
  using Files = FileOptions;
  check_fields(
      field<string>(&Files::path, "", "a"), field<Strings>(&Files::outputs, {}, {"b"}),
      field<string>(&Files::format, "", "c"), field<std::optional<int>>(&Files::bits, {}, 8),
      field<Range>(&Files::range, {}, {{1, 2}}), field<bool>(&Files::auto_range, false, true),
      field<bool>(&Files::compress_small, false, true),
      field<bool>(&Files::green_down, false, true), field<bool>(&Files::dither, false, true),
      field<bool>(&Files::mips, false, true), field<int>(&Files::atlas, 0, 3),
      field<Pair>(&Files::tiles, {}, {{4, 5}}), field<Pair>(&Files::only, {}, {{6, 7}}),
      field<Pair>(&Files::shard, {}, {{8, 9}}),
      field<std::optional<std::array<std::uint64_t, 2>>>(&Files::seeds, {}, {{10, 11}}),
      field<bool>(&Files::skip_existing, false, true), field<bool>(&Files::strict, false, true),
      field<bool>(&Files::statistics, false, true));
}

void check_report_fields() {
  using File = FileReport;
  check_fields(field<path>(&File::path, "", "a"), field<string>(&File::name, "", "b"),
               field<string>(&File::format, "", "c"),
               field<PixelType>(&File::type, PixelType::number, PixelType::data),
               field<int>(&File::width, 0, 2), field<int>(&File::height, 0, 3),
               field<int>(&File::depth, 1, 4), field<int>(&File::channels, 1, 5),
               field<int>(&File::bits, 0, 6), field<std::uint64_t>(&File::seed, 0, 7),
               field<Pair>(&File::tile, {}, {{8, 9}}), field<Range>(&File::range, {}, {{10, 11}}),
               field<bool>(&File::skipped, false, true), field<std::uint64_t>(&File::bytes, 0, 12),
               field<Doubles>(&File::min, {}, {13}), field<Doubles>(&File::max, {}, {14}),
               field<Doubles>(&File::mean, {}, {15}), field<std::int64_t>(&File::clipped, 0, 16),
               field<string>(&File::pixel_hash, "", "d"));
  check_fields(field<std::vector<File>>(&Report::files, {}, {File{}}),
               field<Strings>(&Report::warnings, {}, {"a"}),
               field<std::vector<path>>(&Report::inputs, {}, {"b"}),
               field<int>(&Report::threads, 0, 1), field<int>(&Report::block, 0, 2),
               field<string>(&Report::simd, "", "c"));
}

/// Calls everything, so that the library must still export it.
void check_calls(const path& file) {
  EXPECT(!version().empty());
  EXPECT((Rect{1, 2, 3, 4} == Rect{1, 2, 3, 4} && Rect{1, 2, 3, 4} != Rect{1, 2, 3, 5}));
  EXPECT(Error(ErrorKind::resource, string("text")).what() == string("text"));

  Preset preset = Preset::built_in("marble");
  preset = Preset::from_file(file);
  EXPECT(preset.outputs().at(0).name == "height");
  Preset moved(std::move(preset));
  moved = Preset::from_text("param k = 1; pack(k * u, v)");
  moved.set("k", "4").set_canvas("size", "2");
  EXPECT(moved.warnings().empty());
  const Image image = moved.bake();
  EXPECT(image.index(1, 1) == 6 && image.index(1, 1, 1) == 14);
  EXPECT(image.at(1, 0) == 3 && image.at(1, 0, 1) == 0.25F);
  EXPECT(moved.bake("data", {.window = Rect{1, 0, 1, 1}}).at(0, 0) == 3);
  const Report report = moved.bake_files({.path = "/dev/null", .format = "r32"});
  EXPECT(report.files.at(0).width == 2);
  try {
    (void)Preset::built_in("no such preset");
    EXPECT(false);
  } catch (const Error& error) {
    EXPECT(error.kind() == ErrorKind::bad_input);
  }
}

}  // namespace
}  // namespace texkiln::test

int main() try {
  using namespace texkiln::test;
  check_image_fields();
  check_option_fields();
  check_report_fields();
  check_calls(TEXKILN_TEST_PRESET);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
