// SRTM .hgt tiles: signed big-endian metres at the points of a grid over one degree. The name, such
// as N34W119.hgt, is all that says where its south-west corner lies.
#include <cmath>

#include "base/make_error.h"
#include "base/number.h"
#include "base/suggest.h"
#include "formats/geo_keys.h"
#include "formats/read/open_image.h"
#include "formats/read/packed.h"

namespace texkiln {
namespace {

/// The longitude and latitude of the south-west corner.
std::optional<std::array<double, 2>> corner_in_name(const std::filesystem::path& path) {
  const std::string name = lower_case(path.filename().string());
  if (name.size() < 7) return std::nullopt;
  const std::optional<std::uint64_t> latitude = parse_unsigned(name.substr(1, 2));
  const std::optional<std::uint64_t> longitude = parse_unsigned(name.substr(4, 3));
  if (!latitude || !longitude || (name[0] != 'n' && name[0] != 's') ||
      (name[3] != 'e' && name[3] != 'w')) {
    return std::nullopt;
  }
  return std::array{static_cast<double>(*longitude) * (name[3] == 'w' ? -1 : 1),
                    static_cast<double>(*latitude) * (name[0] == 's' ? -1 : 1)};
}

}  // namespace

std::unique_ptr<RowSource> open_srtm(InputFile file, const Format& /*format*/,
                                     const ReadOptions& /*options*/) {
  const double samples = static_cast<double>(file.size()) / 2;
  // Far from the equator, some sets have half as many columns.
  const bool is_narrow = samples == 1801.0 * 3601;
  const double rows = is_narrow ? 3601 : std::round(std::sqrt(samples));
  if (!is_narrow && (rows * rows != samples || rows < 2)) {
    throw file.error(fmt::format(
        "it is truncated or is not an SRTM tile: {} bytes are not a square of 16-bit samples, "
        "such as 1201x1201 or 3601x3601",
        file.size()));
  }
  ImageInfo info{.width = file.checked_side(static_cast<std::int64_t>(samples / rows)),
                 .height = file.checked_side(static_cast<std::int64_t>(rows)),
                 .type = SampleKind::signed_integer,
                 .bits = 16,
                 .format = "HGT",
                 .no_data = -32768};
  if (const auto corner = corner_in_name(file.path())) {
    const Georeference points{.left = (*corner)[0],
                              .top = (*corner)[1] + 1,
                              .x_step = 1.0 / (info.width - 1),
                              .y_step = -1.0 / (info.height - 1),
                              .of_points = true,
                              .in_degrees = true,
                              .keys = keys_of_wgs84()};
    info.tags.georeference = points.regridded(-0.5, -0.5, 1, 1);
  } else {
    info.notes.emplace_back(
        "its name does not say where it lies, so the size of its cells is not known; give it back "
        "a name such as N34W119.hgt");
  }
  return open_packed(std::move(file), info, {.big_endian = true});
}

}  // namespace texkiln
