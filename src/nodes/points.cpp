// Sets of points: outputs that are tables, not pictures. bake/point_set.h works them out.
#include <fmt/format.h>

#include "nodes/lattice_fit.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

constexpr std::size_t kMaxColumns = 64;

Type check_points(const Arguments& arguments) {
  if (arguments.canvas().depth > 1)
    throw error_at(arguments.call().span, "points lie on a flat canvas, not a volume");
  if (arguments.canvas().surface)
    throw error_at(arguments.call().span,
                   "`points` works on a flat canvas, not on a sphere or a mesh");
  if (!arguments.has("NAME")) return kNumber;
  const Expr& columns = arguments.expr("NAME");
  if (columns.items.size() > kMaxColumns)
    throw arguments.error("NAME", fmt::format("points have at most {} fields", kMaxColumns));
  for (std::size_t i = 0; i < columns.items.size(); ++i) {
    const std::string& name = columns.material->members[i].name;
    if (name == "x" || name == "y") {
      throw error_at(columns.item_spans[i], fmt::format("every point has its `{}` already", name),
                     "give this field another name");
    }
    const Expr& field = *columns.items[i];
    if (field.type == kNumber) continue;
    throw error_at(
        columns.item_spans[i], "a field is a number, not " + describe(field),
        field.type ? "give each channel a field, as in red=c.r"
        : field.kind == Expr::Kind::range
            ? "for a value of its own at each point, use white(), as in 1 + 0.2 * white()"
            : "");
  }
  return kNumber;
}

}  // namespace

std::vector<Node> point_nodes() {
  return {{.name = "points",
           .help = "An output of well-spread points, written as CSV with a column for each field. "
                   "The points of tiles are together those of the whole.",
           .example = "points(0.03, density=u, height=perlin())",
           .parameters = {parameter("spacing", Takes::real,
                                    "No two are nearer than this, in world units.")
                              .within(1e-9, 1e9),
                          parameter("density", Takes::number,
                                    "The chance that a point is kept, from 0 to 1.")
                              .defaults_to(1),
                          seed_parameter(),
                          parameter("NAME", Takes::named, "A field, which is read at each point.")
                              .optional("none")},
           .type = check_points,
           .gives_points = true}};
}

}  // namespace texkiln
