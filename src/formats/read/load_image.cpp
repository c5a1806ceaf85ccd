#include "formats/read/load_image.h"

#include <cmath>
#include <limits>

#include "base/error.h"
#include "formats/read/input_file.h"
#include "formats/read/open_image.h"

namespace texkiln {
namespace {

Error hole_error(const ImageRequest& request, double sample, PixelPlace place) {
  std::string what = fmt::format("no data ({})", sample);
  if (std::abs(sample) > std::numeric_limits<float>::max()) what = "infinity";
  if (std::isnan(sample)) what = "NaN";
  return bad_input("`{}` holds {} at pixel {}; pass `fill=` with a value to use in its place",
                   request.path.string(), what, place.text());
}

}  // namespace

LoadedImage load_image(const ImageRequest& request) {
  const auto source = open_image(request.path, {.shape = {request.raw_width, request.raw_height}});
  const ImageInfo& info = source->info();
  if (info.depth > 1) throw read_error(request.path, "it is a volume, and a 2D image is needed");
  if (request.raw_width != 0 &&
      (request.raw_width != info.width || request.raw_height != info.height)) {
    throw read_error(request.path,
                     fmt::format("it is {}, not {}x{}; give a size only for "
                                 "headerless files",
                                 info.size_text(), request.raw_width, request.raw_height));
  }
  require_room(request.path, info, sizeof(float));

  LoadedImage image{std::vector<Plane>(info.channels), !info.is_float()};
  for (Plane& plane : image.channels) {
    plane.width = info.width;
    plane.height = info.height;
    // Untouched until its rows arrive, so that a truncated file fails quickly.
    plane.values.reserve(static_cast<std::size_t>(info.width) * info.height);
  }
  const double scale = info.type == SampleKind::unsigned_integer ? info.largest() : 1;
  std::vector<double> row(info.row_samples());
  for (int y = 0; y < info.height; ++y) {
    source->read_row(row);
    const double* next = row.data();
    for (int x = 0; x < info.width; ++x) {
      for (Plane& plane : image.channels) {
        const double sample = *next++;
        const bool usable =
            std::abs(sample) <= std::numeric_limits<float>::max() && sample != info.no_data;
        if (!usable && !request.fill) throw hole_error(request, sample, {x, y});
        plane.values.push_back(usable ? static_cast<float>(sample / scale) : *request.fill);
      }
    }
  }
  return image;
}

}  // namespace texkiln
