// The values that are written without brackets: the position, and some constants.
#include "base/exact_math.h"
#include "nodes/on_surface.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

Node coordinate(std::string_view name, int axis, std::string_view help, std::string_view example) {
  return {.name = name,
          .help = help,
          .example = example,
          .lower =
              [axis](const Site& site) {
                return Channels{evaluate(site.program(), site.context.position[axis])};
              },
          .is_value = true};
}

Node canvas_share(std::string_view name, int axis, std::string_view help,
                  std::string_view example) {
  return {.name = name,
          .help = help,
          .example = example,
          .lower =
              [axis](const Site& site) {
                const Canvas& canvas = site.canvas();
                if (const SurfaceFrame* frame = frame_of(site)) {
                  const double span = axis == 0 ? 1 : canvas.grid().y.span();
                  return Channels{evaluate(site.program(), frame->picture[axis] / span)};
                }
                return Channels{evaluate(
                    site.program(),
                    (site.context.position[axis] + -canvas.origin[axis]) / canvas.spans()[axis])};
              },
          .is_value = true,
          .on_surfaces = axis < 2 ? OnSurfaces::works : OnSurfaces::refused};
}

Node named_constant(std::string_view name, std::string_view help, std::string_view example,
                    double (*value)(const Arguments&)) {
  return {.name = name, .help = help, .example = example, .fold = value, .is_value = true};
}

}  // namespace

std::vector<Node> position_nodes() {
  return {
      coordinate("x", 0, "The position in world units, growing to the right.", "x"),
      coordinate(
          "y", 1,
          "The position in world units, growing downwards, but upwards on a sphere or a mesh.",
          "y"),
      coordinate("z", 2, "The depth: the origin's z on a flat canvas.",
                 "rotate(z, 45, axis=\"x\")"),
      coordinate("w", 3, "The fourth coordinate, set by the origin; often time.", "at(w, w=u * v)"),
      canvas_share("u", 0, "0 at the left of the canvas and 1 at its right.", "u"),
      canvas_share("v", 1, "0 at the top of the canvas and 1 at its bottom.", "v"),
      canvas_share(
          "slice", 2,
          "0 at the front of a volume and 1 at its back: how far a looping animation has come.",
          "sin(tau * (u + slice))"),
      {.name = "pixel",
       .help = "The width of a pixel in world units, as a transform leaves it: for lines that must "
               "not get too thin to see. It is 0 under `sample`.",
       .example = "smoothstep(2 * pixel, 0, bricks())",
       .lower = [](const Site& site) { return Channels{site.pixel()}; },
       .is_value = true},
      named_constant("extent", "The width of the canvas in world units.", "perlin(freq=8 / extent)",
                     [](const Arguments& arguments) { return arguments.canvas().extent; }),
      named_constant("pi", "Half a turn in radians.", "sin(pi * u)",
                     [](const Arguments&) { return exact::kPi; }),
      named_constant("tau", "A whole turn in radians.", "cos(2 * tau * v)",
                     [](const Arguments&) { return exact::kTau; }),
      named_constant("true", "1.", "remap(perlin(), 0..0.5, clamp=true)",
                     [](const Arguments&) { return 1.0; }),
      named_constant("false", "0.", "fbm(perlin(), decorrelate=false)",
                     [](const Arguments&) { return 0.0; }),
  };
}

}  // namespace texkiln
