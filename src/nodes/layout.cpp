// Tiles that each have a frame and a seed of their own.
#include <fmt/format.h>

#include <cmath>

#include "nodes/channelwise.h"
#include "nodes/instances.h"
#include "nodes/materials.h"
#include "nodes/registry.h"
#include "nodes/tilings.h"

namespace texkiln {
namespace {

Type check_layout(const Arguments& arguments) {
  const auto tiling = arguments.choice<Tiling>("pattern");
  const std::string& pattern = arguments.expr("pattern").text;
  const bool has_courses = tiling == Tiling::grid || tiling == Tiling::brick;
  for (const std::string_view name : {"length", "offset", "jitter"}) {
    if (!arguments.has(name) || has_courses || (name == "length" && tiling != Tiling::hex))
      continue;
    throw arguments.error(name, fmt::format("`{}` does not apply to \"{}\"", name, pattern));
  }
  if (const double length = arguments.number_or("length", 1);
      !has_courses && length != std::floor(length)) {
    throw arguments.error("length",
                          fmt::format("`length` must be a whole number for \"{}\"", pattern));
  }
  return type_of_source(arguments);
}

Channels lower_layout(const Site& site, bool turns_normal) {
  const TilePlace place = place_in_tile(site);
  const Value seed = add_white_noise(site, place.tiles, noise_seed(site, "layout"));
  Context inside = instance_context(site, place.local, seed, site.context.stretch(2));
  inside.tile = place.shape;
  Channels channels = site.channels("src", inside);
  if (turns_normal)
    channels = carry_normal(channels, turning(place.direction[0], place.direction[1]));
  for (Value& channel : channels) channel = with_periodicity(channel, place.tiles.periodicity);
  return channels;
}

Node layout_node(bool turns_normal) {
  Node node{
      "layout",
      "Tiles, each with src in its own frame and seed. The origin is at a tile's centre, and x "
      "runs along its length.",
      "layout(random() * bevel(-joint(), 0.02), \"herringbone\", freq=8, length=3)",
      {operand("src", "Any value or material."),
       choice("pattern", {"grid", "brick", "hex", "herringbone", "basket"}, ""),
       frequency_parameter("Tile widths per world unit."),
       parameter("length", Takes::real,
                 "A tile's length in widths. Whole, for herringbone and basket.")
           .positive()
           .within(0, 1024)
           .optional("1 for grid, and otherwise 2"),
       parameter("offset", Takes::real,
                 "How far every second row of grid or brick is shifted, in tiles.")
           .within(0, 1)
           .optional("0, or 0.5 for brick"),
       parameter("jitter", Takes::real,
                 "How far each of their rows is shifted at random, in tiles.")
           .within(0, 1)
           .optional("0"),
       seed_parameter()},
      [turns_normal](const Site& site) { return lower_layout(site, turns_normal); },
      check_layout};
  node.on_surfaces = OnSurfaces::refused;
  return node;
}

const Expr& lay_out_material(const Arguments& arguments, Composer& composer) {
  static const Node turning_node = layout_node(true);
  Material laid{arguments.expr("src").material->members};
  for (Member& member : laid.members) {
    member.value = &call_with(member.value->type == kNormal ? turning_node : *arguments.call().node,
                              arguments, "src", *member.value, composer);
  }
  return composer.material(std::move(laid), arguments.call().span);
}

Channels lower_joint(const Site& site) {
  const Context& context = site.context;
  if (context.tile.half_width == 0)
    throw error_at(site.call().span, "`joint` has a value only in the src of a `layout`",
                   "as in layout(joint(), \"brick\")");
  return {distance_to_joint(context.tile, {evaluate(site.program(), context.position[0]),
                                           evaluate(site.program(), context.position[1])})};
}

}  // namespace

std::vector<Node> layout_nodes() {
  Node layout = layout_node(false);
  layout.compose = lay_out_material;
  return {std::move(layout),
          {"joint",
           "In a `layout`, the distance to the tile's edge in world units. Its negative is the "
           "tile's shape.",
           "layout(8 * joint(), \"hex\")",
           {},
           lower_joint}};
}

}  // namespace texkiln
