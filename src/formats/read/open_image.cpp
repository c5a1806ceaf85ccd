#include "formats/read/open_image.h"

#include <array>
#include <string_view>

#include "base/suggest.h"
#include "formats/read/readers.h"

namespace texkiln {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;
  std::string_view format;
};

constexpr std::array<Signature, 12> kSignatures = {{
    {"\x89PNG", "PNG"},
    {"v/1\x01", "EXR"},
    {"II*\0"sv, "TIFF"},
    {"MM\0*"sv, "TIFF"},
    {"II+\0"sv, "TIFF"},
    {"MM\0+"sv, "TIFF"},
    {"DDS |", "DDS"},
    {"#?RADIANCE", "HDR"},
    {"#?RGBE", "HDR"},
    {"\xFF\xD8\xFF", "JPEG"},
    {"BM", "BMP"},
    {"version https://git-lfs", "LFS"},
}};

/// Bare samples begin with a shorter signature than this by chance too often.
constexpr std::size_t kTrustedSignatureBytes = 4;

struct Kind {
  std::string format;
  int headerless_bits = 0;
};

Kind kind_by_extension(const std::filesystem::path& path, int raw_bits) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".r8") return {"headerless", 8};
  if (extension == ".r16") return {"headerless", 16};
  if (extension == ".raw") return {"headerless", raw_bits};
  if (extension == ".r32") return {"headerless", 32};
  if (extension == ".csv") return {"CSV"};
  if (extension == ".tga") return {"TGA"};
  return {};
}

Kind identify(InputFile& file, int raw_bits) {
  const std::string head = file.head(32);
  Kind kind = kind_by_extension(file.path(), raw_bits);
  for (const auto& [bytes, format] : kSignatures) {
    if (!head.starts_with(bytes)) continue;
    if (kind.headerless_bits != 0 && bytes.size() < kTrustedSignatureBytes) break;
    if (format == "LFS") throw file.error("it is a Git LFS pointer; run `git lfs pull`");
    return {std::string(format)};
  }
  if (kind.format.empty()) {
    throw file.error(
        "it is not a PNG, EXR, TIFF, DDS, JPEG, BMP or HDR image, and its name does not end in "
        ".tga, .csv, .r8, .r16, .raw or .r32");
  }
  return kind;
}

}  // namespace

std::unique_ptr<RowSource> open_image(const std::filesystem::path& path,
                                      const ReadOptions& options) {
  InputFile file(path);
  const auto [format, bits] = identify(file, options.shape.raw_bits);
  if (bits != 0) return open_headerless(std::move(file), bits, options);
  if (format == "PNG") return open_png(std::move(file));
  if (format == "EXR") return open_exr(std::move(file));
  if (format == "TIFF") return open_tiff(std::move(file));
  if (format == "DDS") return open_dds(std::move(file));
  if (format == "CSV") return open_csv(std::move(file), options.shape);
  return open_with_stb(std::move(file), format);
}

bool is_bare(const std::filesystem::path& path) {
  InputFile file(path);
  const Kind kind = identify(file, RawShape().raw_bits);
  return kind.headerless_bits != 0 || kind.format == "CSV";
}

double count_bare_samples(const std::filesystem::path& path, int raw_bits) {
  InputFile file(path);
  const int bits = identify(file, raw_bits).headerless_bits;
  if (bits != 0) return static_cast<double>(file.size()) * 8 / bits;
  const ImageInfo info = open_csv(std::move(file), {})->info();
  return static_cast<double>(info.width) * info.height;
}

}  // namespace texkiln
