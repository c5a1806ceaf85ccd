// Overlapping instances of a number, a colour or a material, and the random number of each.
#include <fmt/format.h>

#include <cmath>

#include "nodes/channelwise.h"
#include "nodes/instances.h"
#include "nodes/materials.h"
#include "nodes/registry.h"
#include "nodes/scatter_lowering.h"

namespace texkiln {
namespace {

using Combine = op::Instances::Combine;
using Drawn = op::Instances::Property;

enum class Overlap { automatic, max, add, min, over, height };

std::vector<Parameter> scatter_parameters() {
  return {operand("src", "Any value or material, drawn about the origin."),
          frequency_parameter("Instances per world unit, along each axis."),
          parameter("radius", Takes::real,
                    "How far src reaches from the origin. It is cut off a pixel further out.")
              .positive(),
          parameter("size", Takes::number_or_range,
                    "Multiplies `radius`, a material's heights, and a shape under \"min\".")
              .at_least(0)
              .defaults_to(1),
          parameter("angle", Takes::number_or_range, "Degrees clockwise.").defaults_to(0),
          parameter("jitter", Takes::real,
                    "0 puts each instance at its cell's centre; 1, anywhere in it.")
              .within(0, 1)
              .defaults_to(1),
          parameter("density", Takes::number, "The chance that an instance exists.")
              .within(0, 1)
              .defaults_to(1),
          choice("combine", {"auto", "max", "add", "min", "over", "height"},
                 "max and add start from 0, and min, for shapes, from the greatest radius. over: "
                 "each hides those before it. "
                 "height: the highest shows. auto is max for numbers, over for colours and height "
                 "for materials."),
          parameter("max_size", Takes::real, "What `size` is held to.")
              .positive()
              .optional("1 if `size` is a field"),
          seed_parameter()};
}

Overlap overlap_of(const Arguments& arguments) {
  const auto overlap = arguments.choice<Overlap>("combine");
  if (overlap != Overlap::automatic) return overlap;
  if (arguments.expr("src").kind == Expr::Kind::material) return Overlap::height;
  return arguments.type("src").pixel == PixelType::color || arguments.type("src") == kNormal
             ? Overlap::over
             : Overlap::max;
}

void check_sizes(const Arguments& arguments) {
  for (const std::string_view name : {"size", "angle"}) {
    const Expr& given = arguments.expr(name);
    for (const Expr* end : given.kind == Expr::Kind::range ? given.items : std::vector{&given}) {
      if (end->has_call || (is_real(*end) && (name == "angle" || end->number >= 0))) continue;
      throw arguments.error(name,
                            fmt::format("`{}` must be {}, not {}", name,
                                        name == "size" ? "0 or more" : "finite", end->number));
    }
  }
}

Type type_of_scatter(const Arguments& arguments) {
  check_sizes(arguments);
  const Type type = arguments.type("src");
  const Overlap overlap = overlap_of(arguments);
  if (overlap == Overlap::height)
    throw arguments.error("combine", "only materials combine by height",
                          "the \"max\" of heights is the highest");
  if (type == kNormal && overlap != Overlap::over)
    throw arguments.error("combine", "normals can only be laid \"over\" each other");
  return type.pixel == PixelType::color && overlap == Overlap::over ? kColorWithAlpha : type;
}

/// Lays the channels over each other, and undoes their weighting by opacity.
Channels stacked(Scattering& scattering, Value cover, const Channels& body, const Channels& ground,
                 Type type) {
  Channels result;
  for (int c = 0; c < type.channels; ++c) {
    const Value weighted = scattering.add(channel_of(body, c, type), 0);
    result.push_back(select(cover, weighted / cover, channel_of(ground, c, type)));
  }
  return type == kNormal ? unit_length(result) : result;
}

Channels lower_scatter(const Site& site) {
  const Overlap overlap = overlap_of(site);
  Scattering scattering(site, overlap == Overlap::max   ? Combine::max
                              : overlap == Overlap::min ? Combine::min
                              : overlap == Overlap::add ? Combine::add
                                                        : Combine::over);
  Channels channels = site.channels("src", scattering.inside());
  const Type type = site.type("src");
  if (overlap != Overlap::over) {
    for (Value& channel : channels) {
      channel = overlap == Overlap::min
                    ? scattering.add(channel * scattering.drawn(Drawn::size),
                                     site.number("radius") * greatest_size(site))
                    : scattering.add(channel, 0);
    }
    return channels;
  }
  const Value zero = site.constant(0);
  const Value one = site.constant(1);
  scattering.stack_by(type.has_alpha() ? channels[3] : one, {});
  const Value cover = scattering.add(one, 0);
  if (type.pixel != PixelType::color)
    return stacked(scattering, cover, channels,
                   type == kNormal ? Channels{zero, zero, one} : Channels{zero}, type);
  channels = stacked(scattering, cover, channels, {zero}, kColor);
  channels.push_back(cover);
  return channels;
}

enum class Scattered { plain, height, opacity };

Channels lower_scattered_member(const Site& site) {
  Scattering scattering(site, Combine::over);
  const Value size = scattering.drawn(Drawn::size);
  const Value opacity = site.channels("opacity", scattering.inside())[0];
  scattering.stack_by(opacity, site.has("height")
                                   ? site.channels("height", scattering.inside())[0] * size
                                   : Value{});
  const Value cover = scattering.add(site.constant(1), 0);
  const auto part = site.choice<Scattered>("part");
  if (part == Scattered::opacity) return {cover};

  Channels body = site.channels("src", scattering.inside());
  if (part == Scattered::height) body[0] = body[0] * size;
  if (site.type("src") == kNormal)
    body =
        carry_normal(body, turning(scattering.drawn(Drawn::cosine), scattering.drawn(Drawn::sine)));
  return stacked(scattering, cover, body, site.channels("ground"), site.type("src"));
}

/// A scatter of one member of a material.
const Node& scattered_member_node() {
  static const Node node = [] {
    Node made{.name = "scatter",
              .parameters = scatter_parameters(),
              .lower = lower_scattered_member,
              .type = type_of_source,
              .on_surfaces = OnSurfaces::refused};
    made.parameters.insert(
        made.parameters.end(),
        {parameter("opacity", Takes::number, ""), parameter("height", Takes::number, ""),
         operand("ground"), choice("part", {"plain", "height", "opacity"}, "")});
    return made;
  }();
  return node;
}

const Expr& scatter_material(const Arguments& arguments, Composer& composer) {
  check_sizes(arguments);
  const Span span = arguments.call().span;
  const Overlap overlap = overlap_of(arguments);
  if (overlap != Overlap::height && overlap != Overlap::over) {
    throw arguments.error("combine", "materials combine by \"height\" or \"over\"",
                          "scatter one member, as in m.height, to add or take the greatest");
  }
  const Material& source = *arguments.expr("src").material;
  const Expr& opacity = member_or_neutral(source, role::kOpacity.name, kNumber, span, composer);
  const Member* height = overlap == Overlap::height ? source.find(role::kHeight.name) : nullptr;

  Material scattered{source.members};
  scattered.set({std::string(role::kOpacity.name), &opacity});
  for (Member& member : scattered.members) {
    const bool is_height = member.name == role::kHeight.name;
    std::vector<const Expr*> items = arguments.call().items;
    items[0] = member.value;
    items.insert(
        items.end(),
        {&opacity, height != nullptr ? height->value : nullptr,
         &neutral_member(member.name, *member.value->type, span, composer),
         &composer.text(is_height || member.name == role::kOpacity.name ? member.name : "plain",
                        span)});
    member.value = &composer.call(scattered_member_node(), std::move(items), span);
    if (is_height && member.range && greatest_size(arguments) > 0) {
      member.range = {std::min((*member.range)[0], 0.0) * greatest_size(arguments),
                      std::max((*member.range)[1], 0.0) * greatest_size(arguments)};
    }
  }
  if (const Member* orm = scattered.find(role::kOrm.name);
      orm != nullptr && orm->value->type->pixel == role::kOrm.type)
    rebuild_orm(scattered, span, composer);
  return composer.material(std::move(scattered), span);
}

Channels lower_random(const Site& site) {
  const std::uint64_t seed = noise_seed(site, "random");
  if (!site.context.instance)
    return {site.constant(static_cast<double>(derive_seed(seed, 0) >> 40) * 0x1p-24)};
  return {chance_of(add_white_noise(site, {{Linear{}}}, seed))};
}

}  // namespace

std::vector<Node> scatter_nodes() {
  return {{.name = "scatter",
           .help = "One instance of src in each cell of a lattice, each with its own seed. `size` "
                   "and `angle` may be ranges to draw from. "
                   "They and `density` may be fields, which are read at the instance's centre.",
           .example = "scatter(random() * bevel(box(0.12, 0.05), 0.02), freq=10, radius=0.07, "
                      "size=0.5..1, angle=0..180)",
           .parameters = scatter_parameters(),
           .lower = lower_scatter,
           .type = type_of_scatter,
           .compose = scatter_material,
           .on_surfaces = OnSurfaces::refused},
          {"random",
           "One number from 0 to 1 for the seed in force, and so another in each instance of a "
           "`scatter` or tile of a `layout`.",
           "layout(random(), \"hex\")",
           {seed_parameter()},
           lower_random}};
}

}  // namespace texkiln
