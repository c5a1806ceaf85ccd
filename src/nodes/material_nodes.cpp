// Making materials and laying one over another.
#include <fmt/format.h>

#include "nodes/channelwise.h"
#include "nodes/materials.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

constexpr std::string_view kRangeSuffix = "_range";

/// With `orm`, the members of a whole PBR set.
constexpr std::array kWholeSet = {role::kAlbedo,    role::kHeight,   role::kNormal,
                                  role::kRoughness, role::kMetallic, role::kOcclusion};

void check_member(const Member& member, Span span) {
  const Expr& value = *member.value;
  if (!value.type) {
    throw error_at(
        span,
        fmt::format("a member must be a number, a colour, a normal or packed data, not {}",
                    describe(value)),
        value.kind == Expr::Kind::range
            ? fmt::format("its range is set by {}{}=LO..HI", member.name, kRangeSuffix)
            : "");
  }
  if (role::kGreyAlbedo.is_played_by(member.name, value.type->pixel)) return;
  const auto require = [&](const Role& role) {
    if (role.name != member.name || role.type == value.type->pixel) return;
    throw error_at(span,
                   fmt::format("`{}` must be of type {}, not {}", role.name, name_of(role.type),
                               describe(value)),
                   "`as` tells image() what a file holds");
  };
  for (const Role& role : kWholeSet) require(role);
  for (const Role& role : {role::kOpacity, role::kOrm}) require(role);
}

void set_range(Material& material, const Member& given, Span span) {
  const std::string name = given.name.substr(0, given.name.size() - kRangeSuffix.size());
  const Member* member = material.find(name);
  if (member == nullptr)
    throw error_at(span, fmt::format("this material has no member `{}`", name));
  if (!is_constant_range(*given.value))
    throw error_at(span, "a range must be two constants, the lower first");
  material.set({name, member->value,
                std::array{given.value->items[0]->number, given.value->items[1]->number}});
}

const Expr& make_material(const Arguments& arguments, Composer& composer) {
  const Span span = arguments.call().span;
  Material made{arguments.has("base") ? arguments.expr("base").material->members
                                      : std::vector<Member>{}};
  if (!arguments.has("NAME")) {
    if (made.members.empty())
      throw error_at(span, "a material needs a member", "as in material(albedo=\"#8a8178\")");
    return arguments.expr("base");
  }
  const Expr& list = arguments.expr("NAME");
  const Material& given = *list.material;
  const auto is_range = [](const Member& each) {
    return each.name.ends_with(kRangeSuffix) && each.value->kind == Expr::Kind::range;
  };
  for (std::size_t i = 0; i < given.members.size(); ++i) {
    const Member& member = given.members[i];
    if (is_range(member)) continue;
    check_member(member, list.item_spans[i]);
    const Member* before = made.find(member.name);
    made.set({member.name, member.value, before != nullptr ? before->range : std::nullopt});
  }
  for (std::size_t i = 0; i < given.members.size(); ++i) {
    if (is_range(given.members[i])) set_range(made, given.members[i], list.item_spans[i]);
  }

  if (const Member* height = given.find(role::kHeight.name);
      height != nullptr && made.find(role::kNormal.name) == nullptr) {
    made.set({std::string(role::kNormal.name), &composer.call("normal", {height->value}, span)});
  }
  if (given.find(role::kOrm.name) != nullptr) {
    for (const Role& role : {role::kOcclusion, role::kRoughness, role::kMetallic}) {
      made.set(
          {std::string(role.name), &member_or_neutral(given, role.name, kNumber, span, composer)});
    }
  }
  if (made.find(role::kOrm.name) != nullptr) rebuild_orm(made, span, composer);
  return composer.material(std::move(made), span);
}

const Expr& make_layer(const Arguments& arguments, Composer& composer) {
  const Span span = arguments.call().span;
  const Material& under = *arguments.expr("under").material;
  const Material& over = *arguments.expr("over").material;
  const auto call = [&](std::string_view name, std::vector<const Expr*> items) {
    return &composer.call(name, std::move(items), span);
  };
  const auto of_under = [&](const Role& role) {
    return &member_or_neutral(under, role.name, kNumber, span, composer);
  };

  const Expr* cover = call("clamp", {&arguments.expr("mask")});
  if (const Member* opacity = over.find(role::kOpacity.name))
    cover = call("*", {cover, call("clamp", {opacity->value})});
  if (const Member* height = over.find(role::kHeight.name)) {
    const Expr* softness = &arguments.expr("softness");
    const Expr* above = call("-", {height->value, of_under(role::kHeight)});
    cover = call("*", {cover, call("smoothstep", {call("-", {&composer.number(0, span), softness}),
                                                  softness, above})});
  }

  Material layered =
      join_materials(under, over, span, composer, [&](const Expr& a, const Expr& b) -> const Expr& {
        return *call("mix", {&a, &b, cover});
      });
  for (const Role& role : kWholeSet) {
    if (layered.find(role.name) != nullptr) continue;
    layered.set({std::string(role.name),
                 &neutral_member(role.name, role.type == PixelType::normal ? kNormal : kNumber,
                                 span, composer)});
  }
  rebuild_orm(layered, span, composer);
  // What is laid on top makes no hole in what is under it.
  std::erase_if(layered.members,
                [](const Member& member) { return member.name == role::kOpacity.name; });
  (under.find(role::kOpacity.name) != nullptr ? layered.members : layered.others)
      .push_back({std::string(role::kOpacity.name),
                  call("mix", {of_under(role::kOpacity), &composer.number(1, span), cover})});
  return composer.material(std::move(layered), span);
}

Type check_normals(const Arguments& arguments) {
  for (const std::string_view name : {"base", "detail"}) {
    if (arguments.type(name) == kNormal) continue;
    throw arguments.error(
        name, fmt::format("`{}` must be a normal, not {}", name, describe(arguments.expr(name))),
        "normal(h) makes one from a height");
  }
  return kNormal;
}

/// Reoriented normal mapping (Barré-Brisebois and Hill, 2012): the detail is turned by the shortest
/// rotation from straight up to the base.
Channels lower_blend_normals(const Site& site) {
  const Channels base = site.channels("base");
  const Channels detail = site.channels("detail");
  const Value along = base[0] * detail[0] + base[1] * detail[1];
  const Value lean = detail[2] - along / max(base[2] + 1, 1e-6);
  return {detail[0] + base[0] * lean, detail[1] + base[1] * lean, base[2] * detail[2] - along};
}

}  // namespace

std::vector<Node> material_nodes() {
  return {
      {.name = "material",
       .help = "A value with named members, read as m.albedo. Given a `height` and no `normal`, it "
               "gets normal(height).",
       .example = "material(albedo=\"#8a8178\", height=0.5 * perlin()).height",
       .parameters = {parameter("base", Takes::material,
                                "The members to start from, with their ranges.")
                          .optional("none"),
                      parameter("NAME", Takes::named,
                                "A member to add or change. NAME_range=LO..HI sets its range.")
                          .optional("none")},
       .compose = make_material},
      {.name = "layer",
       .help = "Lays one material over another, where it is higher, and gives a whole PBR set.",
       .example = "layer(material(height=0.1 * perlin()), material(albedo=\"#27506b\", height=0), "
                  "softness=0.01).albedo",
       .parameters = {parameter("under", Takes::material, ""),
                      parameter("over", Takes::material,
                                "Its `opacity` counts. With no `height`, it counts as higher."),
                      parameter("mask", Takes::number, "Where it may show, held within 0 to 1.")
                          .defaults_to(1),
                      parameter("softness", Takes::number,
                                "They blend where their heights differ by less than this.")
                          .at_least(0)
                          .defaults_to(0)},
       .compose = make_layer},
      {"blend_normals",
       "Lays the bumps of one normal on the slopes of another. A flat one changes nothing.",
       "blend_normals(normal(0.1 * perlin()), normal(0.01 * worley(freq=16)))",
       {operand("base"), operand("detail")},
       lower_blend_normals,
       check_normals},
  };
}

}  // namespace texkiln
