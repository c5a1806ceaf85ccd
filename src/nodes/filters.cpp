// Blurring, whole-canvas statistics, and images from files.
#include <cmath>
#include <memory>

#include "kernels/stencil.h"
#include "nodes/channelwise.h"
#include "nodes/planes.h"
#include "nodes/registry.h"
#include "nodes/statistics.h"

namespace texkiln {
namespace {

/// A blur works on a grid so coarse that σ is between this many pixels and twice as many.
constexpr double kCoarseSigma = 6;

/// One side of a Gaussian cut off at 4σ, σ in pixels.
std::vector<float> gaussian_weights(double sigma) {
  std::vector<double> bell(static_cast<std::size_t>(std::ceil(4 * sigma)));
  double total = 1;
  for (std::size_t k = 0; k < bell.size(); ++k) {
    const double z = static_cast<double>(k + 1) / sigma;
    bell[k] = exact::exp(-0.5 * z * z);
    total += 2 * bell[k];
  }
  for (double& weight : bell) weight /= total;
  return {bell.begin(), bell.end()};
}

Value add_gaussian(Value source, double sigma_x, double sigma_y) {
  if (source->uniform) return source;
  const std::vector<float> across = gaussian_weights(sigma_x);
  const std::vector<float> down = gaussian_weights(sigma_y);
  const Halo halo{static_cast<int>(across.size()), static_cast<int>(down.size())};
  return source.program->add({
      .name = "blur",
      .digest = digest_of(sigma_x, sigma_y),
      .inputs = {source},
      .run =
          [across, down, halo](const Call& call) {
            const int width = call.block.width;
            const int rows = call.block.height + 2 * halo.y;
            const int stride = padded_width(width) + kRowPadding;
            std::vector<float>& scratch = call.scratch.floats;
            scratch.resize(std::max<std::size_t>(scratch.size(), stride * rows));
            const MutableView between{scratch.data(), stride};
            convolve(call.simd, {call.inputs[0].moved(0, -halo.y), between, width, rows}, across,
                     1);
            convolve(call.simd, {between.moved(0, halo.y), call.out, width, call.block.height},
                     down, stride);
          },
      .halo = halo,
      .periodicity = source->periodicity,
  });
}

/// Colours are weighted by their alpha, so that what cannot be seen does not bleed.
Channels premultiplied(Channels channels, Type type) {
  for (int c = 0; type.has_alpha() && c < 3; ++c) channels[c] = channels[c] * channels[3];
  return channels;
}

Channels blur_channels(const Site& site, double sigma) {
  const Type type = site.type("src");
  const Grid fine = grid_for_reading(site.context);
  const int factor = std::max(1, static_cast<int>(sigma / fine.x.pitch() / kCoarseSigma));
  const Grid grid = fine.coarsened(factor);
  const auto blurred = [&](Channels channels) {
    // Averaging down and the spline back up each blur a little too; their variances are taken off.
    const double spent = factor > 1 ? (1 - 1.0 / factor / factor) / 12 + 1.0 / 3 : 0;
    const auto pixels = [&](const GridAxis& axis) {
      return std::sqrt(std::max(sigma / axis.pitch() * (sigma / axis.pitch()) - spent, 1e-6));
    };
    for (Value& value : channels) value = add_gaussian(value, pixels(grid.x), pixels(grid.y));
    return channels;
  };
  if (factor == 1 && site.context.is_aligned()) {
    return blurred(premultiplied(site.channels("src"), type));
  }

  Channels source =
      premultiplied(site.channels("src", plane_context(site, grid.refined(factor))), type);
  if (factor > 1) {
    source = read_on_demand(site, plane_context(site, grid),
                            {.grid = grid, .samples = factor, .inputs = source}, Filter::nearest);
  }
  return read_on_demand(site, site.context, {.grid = grid, .inputs = blurred(source)},
                        factor > 1 ? Filter::spline : Filter::cubic);
}

Channels lower_blur(const Site& site) {
  const double sigma = checked_radius(site);
  if (sigma == 0) return site.channels("src");
  Channels result = blur_channels(site, sigma);
  for (int c = 0; site.type("src").has_alpha() && c < 3; ++c) {
    result[c] = select(less(1e-6, result[3]), result[c] / result[3], 0);
  }
  return site.type("src") == kNormal ? unit_length(result) : result;
}

/// Of `src` on the canvas itself, whatever transform the call is under.
Value statistic_of(const Site& site, Statistic which, Value (*prepare)(Value) = nullptr) {
  const Context& here = site.context;
  const Context whole = site.lowering.context_of(*here.canvas, here.samples, here.seed);
  const Value source = site.channels("src", whole)[0];
  return add_statistic(prepare != nullptr ? prepare(source) : source, which, *here.canvas,
                       here.samples, site.call().span);
}

Node statistic(std::string_view name, std::string_view help, std::string_view example,
               Statistic which, Value (*prepare)(Value) = nullptr) {
  return {.name = name,
          .help = help,
          .example = example,
          .parameters = {parameter("src", Takes::number, "")},
          .lower = [=](const Site& site) { return Channels{statistic_of(site, which, prepare)}; },
          .is_raster = true};
}

Channels lower_normalize(const Site& site) {
  const Value least = statistic_of(site, Statistic::least);
  const Value spread = statistic_of(site, Statistic::greatest) - least;
  const Value share = (site.value("src") - least) / select(spread, spread, 1);
  if (!site.has("to")) return {share};
  const Expr& to = site.expr("to");
  return {mix(site.value(*to.items[0]), site.value(*to.items[1]), share)};
}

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
        .read = [&plane, periods](const Rect& rect,
                                  MutableView out) { read_plane(plane, periods, rect, out); },
        .digest = digest_of(image.digest, channels.size())};
    channels.push_back(read_plane_at(site, site.context, source, site.choice<Filter>("filter")));
  }
  if (site.call().type->pixel != PixelType::color) return channels;
  if (channels.size() == 2) channels.insert(channels.begin(), 2, Value(channels[0]));
  for (int c = 0; image.pixels.integer && c < 3; ++c) channels[c] = srgb_to_linear(channels[c]);
  return channels;
}

}  // namespace

std::vector<Node> filter_nodes() {
  return {
      {.name = "blur",
       .help = "A Gaussian blur. It reads past the window and the canvas, so no edge shows.",
       .example = "blur(checker(), radius=0.02)",
       .parameters = {parameter("src", Takes::pixels, ""),
                      parameter("radius", Takes::real, "The Gaussian's sigma, in world units.")
                          .within(0, std::numeric_limits<double>::infinity())},
       .lower = lower_blur,
       .type = type_of_source,
       .is_raster = true},
      {.name = "normalize",
       .help =
           "Stretches src so that it spans a range over the whole canvas, whatever part is baked.",
       .example = "normalize(fbm(perlin()))",
       .parameters = {parameter("src", Takes::number, "A flat one gives the low end."),
                      parameter("to", Takes::range, "").optional("0..1")},
       .lower = lower_normalize,
       .is_raster = true},
      statistic("minimum", "The least value on the whole canvas.",
                "(perlin() - minimum(perlin())) / 2", Statistic::least),
      statistic("maximum", "The greatest value on the whole canvas.",
                "worley() / maximum(worley())", Statistic::greatest),
      statistic("mean", "The mean over the whole canvas.", "worley() - mean(worley())",
                Statistic::mean),
      statistic("share", "The share of the canvas, from 0 to 1, where a condition holds.",
                "u < share(perlin() > 0.2)", Statistic::mean,
                [](Value condition) { return 1 - equal(condition, 0); }),
      {.name = "image",
       .help = "A picture from a file, stretched over the canvas. Past it, the picture repeats on "
               "wrapped axes and holds its edge on others. One channel is a number, never "
               "gamma-corrected; more are a colour.",
       .example = "image(\"mask.png\")",
       .parameters =
           {parameter("path", Takes::text,
                      "Relative to the file that names it. PNG, EXR, TIFF, JPEG, TGA or raw."),
            parameter("data", Takes::flag, "Reads packed channels, with no sRGB decoding.")
                .defaults_to(0),
            choice("filter", {"linear", "cubic", "nearest"},
                   "Between pixels. Cubic suits heights that are enlarged, and may overshoot."),
            parameter("fill", Takes::real, "Replaces NaN, infinity and no-data samples.")
                .optional("they are an error"),
            parameter("size", Takes::reals, "[width, height] of a headerless file.")
                .within(2, 2)
                .optional("from the file")},
       .lower = lower_image,
       .type = type_of_image,
       .is_raster = true},
  };
}

}  // namespace texkiln
