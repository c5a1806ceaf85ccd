#include "formats/geo_keys.h"

#include <optional>

#include "base/number.h"
#include "base/suggest.h"

namespace texkiln {
namespace {

// A directory is a header and then an entry for each key, of four numbers each. An entry has the
// key, the tag that holds its value or else 0, a count, and the value or its place in that tag.
constexpr std::size_t kGeoEntrySize = 4;

enum GeoKey : std::uint16_t {
  kModelType = 1024,
  kRasterType = 1025,
  kGeographicSystem = 2048,
  kProjectedSystem = 3072,
  kProjectedCitation = 3073,
  kProjectionMethod = 3075,
  kLinearUnit = 3076,
  kLinearUnitSize = 3077,
  kVerticalUnit = 4099,
};

constexpr std::uint16_t kGeographicModel = 2;
constexpr std::uint16_t kPixelIsArea = 1;
constexpr std::uint16_t kPixelIsPoint = 2;
constexpr std::uint16_t kMercatorMethod = 7;
constexpr std::uint16_t kWebMercator = 3857;
constexpr std::uint16_t kFoot = 9002;
constexpr std::uint16_t kSurveyFoot = 9003;
constexpr std::uint16_t kKilometre = 9036;
constexpr std::uint16_t kUserDefined = 32767;
constexpr std::uint16_t kGeoTextTag = 34737;
constexpr std::string_view kEsriCitation = "ESRI PE String = ";

/// Where the key's entry starts, or would if it were there.
std::size_t entry_of(const GeoKeys& keys, GeoKey key) {
  std::size_t at = kGeoEntrySize;
  while (at + kGeoEntrySize <= keys.directory.size() && keys.directory[at] != key) {
    at += kGeoEntrySize;
  }
  return at;
}

std::optional<std::uint16_t> value_of(const GeoKeys& keys, GeoKey key) {
  const std::size_t last = entry_of(keys, key) + kGeoEntrySize - 1;
  return last < keys.directory.size() ? std::optional(keys.directory[last]) : std::nullopt;
}

/// A file may give just the number of its system. Its name, such as "NAD83 / Texas North (ftUS) +
/// NAVD88 height (ftUS)", then ends each part that is not in metres with the unit.
std::optional<std::uint16_t> unit_in_name(const GeoKeys& keys, bool of_heights) {
  const std::vector<std::string_view> parts = split(split(keys.text, "|")[0], " + ");
  if (of_heights && parts.size() < 2) return std::nullopt;
  const std::string_view name = parts[of_heights ? 1 : 0];
  if (name.ends_with("(ftUS)")) return kSurveyFoot;
  return name.ends_with("(ft)") ? std::optional(kFoot) : std::nullopt;
}

std::optional<std::uint16_t> unit_of(const GeoKeys& keys, GeoKey key) {
  const std::optional<std::uint16_t> unit = value_of(keys, key);
  return unit ? unit : unit_in_name(keys, key == kVerticalUnit);
}

/// Such as PROJCS["NAD83", GEOGCS[...], ..., UNIT["Foot_US", 0.3048006]], whose last unit before
/// any vertical part is that of the map.
void read_well_known_text(std::string_view original, Georeference& place) {
  std::string text = lower_case(original);
  text = text.substr(0, text.find("vert"));
  const auto has = [&](std::string_view word) { return text.find(word) != std::string::npos; };
  place.in_degrees = has("geogc") && !has("projc");
  place.is_mercator = has("mercator") && !has("transverse") && !has("oblique");
  const std::size_t comma = text.find(',', text.rfind("unit["));
  if (place.in_degrees || comma == std::string::npos) return;
  const std::size_t end = text.find_first_of(",]", comma + 1);
  place.metres_per_unit = parse_real(text.substr(comma + 1, end - comma - 1)).value_or(1);
}

}  // namespace

void read_geo_keys(Georeference& place) {
  const GeoKeys& keys = place.keys;
  place.of_points = value_of(keys, kRasterType) == kPixelIsPoint;
  if (const std::size_t at = keys.text.find(kEsriCitation); at != std::string::npos) {
    return read_well_known_text(std::string_view(keys.text).substr(at), place);
  }
  const std::optional<std::uint16_t> model = value_of(keys, kModelType);
  place.in_degrees = model ? model == kGeographicModel
                           : value_of(keys, kGeographicSystem) && !value_of(keys, kProjectedSystem);
  place.is_mercator = value_of(keys, kProjectedSystem) == kWebMercator ||
                      value_of(keys, kProjectionMethod) == kMercatorMethod;
  const std::optional<std::uint16_t> unit = unit_of(keys, kLinearUnit);
  if (unit == kFoot) place.metres_per_unit = 0.3048;
  if (unit == kSurveyFoot) place.metres_per_unit = 1200.0 / 3937;
  if (unit == kKilometre) place.metres_per_unit = 1000;
  const std::optional<std::uint16_t> size = value_of(keys, kLinearUnitSize);
  if (size && *size < keys.numbers.size()) place.metres_per_unit = keys.numbers[*size];
}

bool has_heights_in_feet(const GeoKeys& keys) {
  const std::uint16_t unit = unit_of(keys, kVerticalUnit).value_or(0);
  return unit == kFoot || unit == kSurveyFoot;
}

GeoKeys keys_of_wgs84() {
  return {{1, 1, 0, 2, kModelType, 0, 1, kGeographicModel, kGeographicSystem, 0, 1, 4326}};
}

GeoKeys keys_of_well_known_text(std::string_view text) {
  const std::string citation = std::string(kEsriCitation).append(text) + '|';
  const auto length = static_cast<std::uint16_t>(citation.size());
  return {{1, 1, 0, 2, kModelType, 0, 1, kUserDefined, kProjectedCitation, kGeoTextTag, length, 0},
          {},
          citation};
}

GeoKeys with_registration(GeoKeys keys, bool of_points) {
  std::vector<std::uint16_t>& directory = keys.directory;
  const std::uint16_t type = of_points ? kPixelIsPoint : kPixelIsArea;
  if (value_of(keys, kRasterType)) {
    directory[entry_of(keys, kRasterType) + kGeoEntrySize - 1] = type;
  } else if (of_points) {
    if (directory.size() < kGeoEntrySize) directory = {1, 1, 0, 0};
    // Keys are sorted, and only the model's comes before this one.
    const std::ptrdiff_t before = value_of(keys, kModelType) ? 2 : 1;
    directory.insert(directory.begin() + before * std::ptrdiff_t{kGeoEntrySize},
                     {kRasterType, 0, 1, type});
    ++directory[3];
  }
  return keys;
}

}  // namespace texkiln
