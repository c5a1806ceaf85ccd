// Fuzzes the parsers of images that are the project's own: DDS and its blocks, run-length BMP, CSV
// of samples or points, ASCII grids, SRTM, Exif, the chunks of PNG and WebP, and the tags and texts
// that place a picture on a map. EXR and the formats of stb are wholly other people's, and are left
// out.
#include <cstdint>
#include <functional>
#include <vector>

#include "file_holding.h"
#include "formats/geo_keys.h"
#include "formats/read/exif.h"
#include "formats/read/open_image.h"
#include "formats/read/point_list.h"

namespace texkiln {

Reader open_ascii_grid, open_csv, open_srtm;

namespace {

void read_through(const std::function<std::unique_ptr<RowSource>()>& open) try {
  const std::unique_ptr<RowSource> image = open();
  const ImageInfo& info = image->info();
  if (info.tags.georeference && info.tags.georeference->is_sound(info.height)) {
    with_registration(info.tags.georeference->keys, true);
  }
  // A few bytes can describe a huge picture that is valid, and that takes long to read.
  double samples_left = 1 << 20;
  for (const Surface& surface : surfaces_of(info)) {
    std::vector<double> row(static_cast<std::size_t>(surface.width) * info.channels);
    for (int y = 0; y < surface.height; ++y) {
      image->read_row(row);
      samples_left -= static_cast<double>(row.size());
      if (samples_left < 0) return;
    }
  }
} catch (const Error&) {
  return;
}

void read_points(const std::string& path) try { read_point_list(path); } catch (const Error&) {
  return;
}

}  // namespace
}  // namespace texkiln

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace texkiln;
  if (size == 0) return 0;
  const std::string_view text(reinterpret_cast<const char*>(bytes), size);
  const std::string path = file_holding(bytes, size);
  InputFile file(path);
  jpeg_orientation(file);
  exif_orientation(text);
  Georeference place{.keys = keys_of_well_known_text(text)};
  read_geo_keys(place);

  const bool is_run_length_bmp =
      text.starts_with("BM") && size > 54 && bytes[14] == 40 && (bytes[30] == 1 || bytes[30] == 2);
  bool is_signed = is_run_length_bmp;
  for (const char* start : {"DDS ", "RIFF", "II", "MM", "\x89PNG"}) {
    is_signed |= text.starts_with(start);
  }
  if (is_signed) {
    read_through([&] { return open_image(path); });
    return 0;
  }
  for (Reader* open : {open_ascii_grid, open_csv, open_srtm}) {
    read_through([&] { return open(InputFile(path), all_formats()[0], {}); });
  }
  read_points(path);
  return 0;
}
