// Pictures from files.
#include <cmath>

#include "ir/arithmetic.h"
#include "nodes/rasters.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

const ImageFile& image_of(const Arguments& arguments) {
  const Expr& path = arguments.expr("path");
  ImageRequest request{resolve_path(path.text, path.span.file)};
  if (arguments.has("fill")) request.fill = static_cast<float>(arguments.number("fill"));
  if (const std::vector<double> size = arguments.numbers("size"); !size.empty()) {
    for (const double edge : size) {
      if (edge >= 1 && edge <= Canvas::kMaxEdge && edge == std::floor(edge)) continue;
      throw arguments.error("size", "`size` takes two whole numbers of pixels, from 1 to 1048576");
    }
    request.raw_width = static_cast<int>(size[0]);
    request.raw_height = static_cast<int>(size[1]);
  }
  if (arguments.has("channels")) request.raw_channels = arguments.whole("channels");
  if (arguments.has("bits")) {
    request.raw_bits = arguments.whole("bits");
    if (request.raw_bits % 8 != 0) throw arguments.error("bits", "`bits` is 8 or 16");
  }
  try {
    return arguments.images().get(request);
  } catch (const Error& error) {
    const std::string_view message = std::string_view(error.what()).substr(sizeof "error:");
    throw Error(error.kind(), arguments.error("path", message).what());
  }
}

Type type_of_image(const Arguments& arguments) {
  const auto channels = static_cast<int>(image_of(arguments).pixels.channels.size());
  if (channels == 1) return kNumber;
  if (arguments.flag("data")) return {PixelType::data, channels};
  return channels == 3 ? kColor : kColorWithAlpha;
}

Value srgb_to_linear(Value encoded) {
  return select(less_equal(encoded, 0.04045), encoded / 12.92,
                power((encoded + 0.055) / 1.055, 2.4));
}

Channels lower_image(const Site& site) {
  const ImageFile& image = image_of(site);
  const Grid canvas = site.canvas().grid();
  // The image's pixels lie on the canvas as the canvas's own would at that size.
  const auto cover = [&](const GridAxis& axis, int pixels) {
    GridAxis covering = axis.divided(site.canvas().vertex_grid ? std::max(1, pixels - 1) : pixels);
    covering.offset = axis.offset;
    return covering;
  };
  Channels channels;
  for (const Plane& plane : image.pixels.channels) {
    const Grid grid{cover(canvas.x, plane.width), cover(canvas.y, plane.height)};
    const std::array periods = {grid.x.wraps ? static_cast<int>(grid.x.across) : 0,
                                grid.y.wraps ? static_cast<int>(grid.y.across) : 0};
    const PlaneSource source{
        .grid = grid,
        .image = op::ReadImage{{}, &plane, periods, digest_of(image.digest, channels.size())}};
    channels.push_back(read_plane_at(site, site.context, source, site.choice<Filter>("filter")));
  }
  if (site.call().type->pixel != PixelType::color) return channels;
  if (channels.size() == 2) channels.insert(channels.begin(), 2, Value(channels[0]));
  for (int c = 0; image.pixels.srgb_encoded && c < 3; ++c)
    channels[c] = srgb_to_linear(channels[c]);
  return channels;
}

}  // namespace

std::vector<Node> image_nodes() {
  return {
      {.name = "image",
       .help = "A picture from a file, stretched over the canvas. Past it, the picture repeats on "
               "wrapped axes and holds its edge on others. One channel is a number, never "
               "gamma-corrected; more are a colour.",
       .example = "image(\"mask.png\")",
       .parameters =
           {parameter("path", Takes::text,
                      "Relative to the file that names it. PNG, EXR, TIFF, DDS, JPEG, TGA, BMP, "
                      "HDR, CSV or headerless."),
            parameter("data", Takes::flag, "Reads packed channels, with no sRGB decoding.")
                .defaults_to(0),
            choice("filter", {"linear", "cubic", "nearest"},
                   "Between pixels. Cubic suits heights that are enlarged, and may overshoot."),
            parameter("fill", Takes::real, "Replaces NaN, infinity and no-data samples.")
                .optional("they are an error"),
            parameter("size", Takes::reals, "[width, height] of a headerless file.")
                .within(2, 2)
                .optional("from the file"),
            parameter("channels", Takes::whole, "Samples in a pixel of a headerless or CSV file.")
                .within(1, 4)
                .optional("from the file, or 1"),
            parameter("bits", Takes::whole, "Bits in a sample of a .raw file: 8 or 16.")
                .within(8, 16)
                .optional("from the file, or 16")},
       .lower = lower_image,
       .type = type_of_image,
       .is_raster = true},
  };
}

}  // namespace texkiln
