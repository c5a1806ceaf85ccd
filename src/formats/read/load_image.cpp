#include "formats/read/load_image.h"

#include <cmath>
#include <limits>

#include "base/make_error.h"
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

RawShape shape_of(const ImageRequest& request) {
  RawShape shape{request.raw_width, request.raw_height};
  if (request.raw_channels != 0) shape.channels = request.raw_channels;
  if (request.raw_bits != 0) shape.raw_bits = request.raw_bits;
  return shape;
}

/// What a file says of itself wins, so a request that differs would be ignored.
void check_agreement(const ImageRequest& request, const ImageInfo& info) {
  const auto refusal = [&](const std::string& difference, std::string_view parameter) {
    return read_error(request.path, fmt::format("{}; leave out `{}`", difference, parameter));
  };
  if (request.raw_channels != 0 && request.raw_channels != info.channels) {
    throw refusal(fmt::format("it has {} channel{}, not {}", info.channels,
                              info.channels == 1 ? "" : "s", request.raw_channels),
                  "channels");
  }
  if (request.raw_bits != 0 && request.raw_bits != info.bits) {
    throw refusal(fmt::format("it is {}, not {}-bit", info.sample_text(), request.raw_bits),
                  "bits");
  }
  if (request.raw_width != 0 &&
      (request.raw_width != info.width || request.raw_height != info.height)) {
    const std::string sizes =
        fmt::format("it is {}, not {}x{}", info.size_text(), request.raw_width, request.raw_height);
    if (info.format != "CSV") throw refusal(sizes, "size");
    throw read_error(request.path, sizes + "; check `size` and `channels`");
  }
}

}  // namespace

LoadedImage load_image(const ImageRequest& request) {
  const auto source = open_image(request.path, {.shape = shape_of(request)});
  const ImageInfo& info = source->info();
  if (info.depth > 1) throw read_error(request.path, "it is a volume, and a 2D image is needed");
  check_agreement(request, info);
  require_room(request.path, info, sizeof(float));

  const bool is_unsigned = info.type == SampleKind::unsigned_integer;
  LoadedImage image{std::vector<Plane>(info.channels), is_unsigned};
  for (Plane& plane : image.channels) {
    plane.width = info.width;
    plane.height = info.height;
    // Untouched until its rows arrive, so that a truncated file fails quickly.
    plane.values.reserve(static_cast<std::size_t>(info.width) * info.height);
  }
  const double scale = is_unsigned ? info.largest() : 1;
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
