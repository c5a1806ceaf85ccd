// Making, mixing and taking apart colours and packed channels. Colours are linear throughout.
#include <cmath>

#include "nodes/channelwise.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

using Matrix = std::array<std::array<double, 3>, 3>;

Channels multiply(const Matrix& matrix, Channels color) {
  const Channels in = color;
  for (int row = 0; row < 3; ++row) {
    color[row] = in[0] * matrix[row][0] + in[1] * matrix[row][1] + in[2] * matrix[row][2];
  }
  return color;
}

// Björn Ottosson's OKLab (2020), in which equal steps look equally large. Alpha passes through.

Channels to_oklab(const Channels& color) {
  Channels cones = multiply({{{0.4122214708, 0.5363325363, 0.0514459929},
                              {0.2119034982, 0.6806995451, 0.1073969566},
                              {0.0883024619, 0.2817188376, 0.6299787005}}},
                            color);
  for (int i = 0; i < 3; ++i) cones[i] = power(max(cones[i], 0), 1.0 / 3);
  return multiply({{{0.2104542553, 0.7936177850, -0.0040720468},
                    {1.9779984951, -2.4285922050, 0.4505937099},
                    {0.0259040371, 0.7827717662, -0.8086757660}}},
                  cones);
}

/// What falls outside the gamut is clipped, to 0 and to `ceiling`.
Channels from_oklab(const Channels& lab, Value ceiling) {
  Channels cones = multiply({{{1, 0.3963377774, 0.2158037573},
                              {1, -0.1055613458, -0.0638541728},
                              {1, -0.0894841775, -1.2914855480}}},
                            lab);
  for (int i = 0; i < 3; ++i) cones[i] = power(cones[i], 3);
  Channels color = multiply({{{4.0767416621, -3.3077115913, 0.2309699292},
                              {-1.2684380046, 2.6097574011, -0.3413193965},
                              {-0.0041960863, -0.7034186147, 1.7076147010}}},
                            cones);
  for (int i = 0; i < 3; ++i) color[i] = min(max(color[i], 0), ceiling);
  return color;
}

/// 1, or the brightest channel if that is more.
Value ceiling_of(const Channels& color, Value so_far) {
  return max(max(color[0], color[1]), max(color[2], so_far));
}

Channels as_type(const Channels& given, Type type) {
  Channels channels;
  for (int i = 0; i < type.channels; ++i) channels.push_back(channel_of(given, i, type));
  return channels;
}

struct Stops {
  std::vector<double> positions;
  std::vector<const Expr*> values;
  std::vector<Span> spans;
};

Stops stops_of(const Arguments& arguments) {
  const Expr& list = arguments.expr("stops");
  if (list.items.size() < 2) throw arguments.error("stops", "a ramp needs at least two stops");
  const bool placed = list.items[0]->kind == Expr::Kind::list;
  Stops stops{.spans = list.item_spans};
  for (std::size_t i = 0; i < list.items.size(); ++i) {
    const Expr& stop = *list.items[i];
    const bool is_pair =
        stop.kind == Expr::Kind::list && stop.items.size() == 2 && is_real(*stop.items[0]);
    const Expr& value = placed && is_pair ? *stop.items[1] : stop;
    if (placed != is_pair || !value.type ||
        (!placed && (value.type == kNumber) != (list.items[0]->type == kNumber))) {
      throw error_at(list.item_spans[i], "the stops must be all colours, or all [position, colour]",
                     "a colour is written \"#rrggbb\"");
    }
    const double position =
        placed ? stop.items[0]->number
               : static_cast<double>(i) / static_cast<double>(list.items.size() - 1);
    if (i > 0 && position < stops.positions.back()) {
      throw error_at(list.item_spans[i], "the stops of a ramp must be in rising order");
    }
    stops.positions.push_back(position);
    stops.values.push_back(&value);
  }
  return stops;
}

Type type_of_ramp(const Arguments& arguments) {
  const Stops stops = stops_of(arguments);
  const Type type = combined_type(stops.values, stops.spans, Combination::arithmetic);
  if (arguments.choice("space") == 1 && type.pixel != PixelType::color) {
    throw arguments.error("space", "only colours can blend in OKLab");
  }
  return type;
}

Channels lower_ramp(const Site& site) {
  lower_in_order(site);
  const Stops stops = stops_of(site);
  const bool oklab = site.choice("space") == 1;
  const Value x = site.value("x");
  Value ceiling = site.constant(1);
  Channels result;
  for (std::size_t i = 0; i < stops.values.size(); ++i) {
    Channels stop = as_type(site.lowering.lower(*stops.values[i], site.context), *site.call().type);
    if (oklab) {
      ceiling = ceiling_of(stop, ceiling);
      stop = to_oklab(stop);
    }
    if (i == 0) {
      result = stop;
      continue;
    }
    const double from = stops.positions[i - 1];
    const double width = stops.positions[i] - from;
    const Value t = width == 0                   ? less_equal(from, x)
                    : site.choice("interp") == 1 ? ease((x - from) / width)
                                                 : saturate((x - from) / width);
    for (std::size_t c = 0; c < result.size(); ++c) result[c] = mix(result[c], stop[c], t);
  }
  return oklab ? from_oklab(result, ceiling) : result;
}

enum class Mode {
  normal,
  multiply,
  screen,
  overlay,
  soft_light,
  add,
  subtract,
  darken,
  lighten,
  difference
};

/// As in the W3C's Compositing and Blending Level 1, with add and subtract besides.
Value blend_channel(Mode mode, Value base, Value top) {
  switch (mode) {
    case Mode::multiply:
      return base * top;
    case Mode::screen:
      return base + top - base * top;
    case Mode::overlay:
      return select(less_equal(base, 0.5), 2 * base * top, 1 - 2 * (1 - base) * (1 - top));
    case Mode::soft_light: {
      const Value lifted =
          select(less_equal(base, 0.25), ((16 * base - 12) * base + 4) * base, sqrt(base));
      return base + (2 * top - 1) * select(less_equal(top, 0.5), base * (1 - base), lifted - base);
    }
    case Mode::add:
      return base + top;
    case Mode::subtract:
      return max(base - top, 0);
    case Mode::darken:
      return min(base, top);
    case Mode::lighten:
      return max(base, top);
    case Mode::difference:
      return abs(base - top);
    default:
      return top;
  }
}

Type type_of_blend(const Arguments& arguments) {
  if (arguments.type("base").has_alpha()) return kColorWithAlpha;
  return arguments.type("base") == kNumber && arguments.type("top") == kNumber ? kNumber : kColor;
}

Channels lower_blend(const Site& site) {
  lower_in_order(site);
  const Channels base = as_type(site.channels("base"), kColorWithAlpha);
  const Channels top = as_type(site.channels("top"), kColorWithAlpha);
  const Value cover = top[3] * saturate(site.value("opacity"));
  const bool has_alpha = site.call().type->has_alpha();
  const Value alpha = mix(base[3], 1, cover);
  const Value share = has_alpha ? cover / max(alpha, 1e-30) : cover;
  Channels result;
  for (int c = 0; c < 3; ++c) {
    const Value blended = blend_channel(site.choice<Mode>("mode"), base[c], top[c]);
    result.push_back(mix(base[c], mix(top[c], blended, base[3]), share));
  }
  result.push_back(alpha);
  result.resize(site.call().type->channels);
  return result;
}

Channels lower_adjust(const Site& site) {
  lower_in_order(site);
  const Channels color = as_type(site.channels("color"), *site.call().type);
  Channels lab = to_oklab(color);
  const Value turns = site.value("hue") / 360;
  const Value cosine = emit(Math::cos_turns, {turns}) * site.value("saturation");
  const Value sine = emit(Math::sin_turns, {turns}) * site.value("saturation");
  const Value a = lab[1];
  lab[0] = lab[0] * site.value("lightness");
  lab[1] = a * cosine - lab[2] * sine;
  lab[2] = a * sine + lab[2] * cosine;
  return from_oklab(lab, ceiling_of(color, site.constant(1)));
}

constexpr std::array<std::string_view, 4> kChannels = {"r", "g", "b", "a"};

/// How many of r, g, b and a it takes to hold those that were given.
int channels_given(const Arguments& arguments) {
  int count = 4;
  while (!arguments.has(kChannels[count - 1])) --count;
  return count;
}

Channels gather_channels(const Site& site) {
  lower_in_order(site);
  Channels channels;
  for (int c = 0; c < channels_given(site); ++c) {
    channels.push_back(site.has(kChannels[c]) ? site.value(kChannels[c]) : site.constant(0));
  }
  return channels;
}

Node member(std::string_view name, int channel, std::string_view help, std::string_view example) {
  return {name,
          help,
          example,
          {parameter("a", Takes::pixels, "")},
          [channel](const Site& site) {
            const bool is_data = site.type("a").pixel == PixelType::data;
            return Channels{channel_of(site.channels("a"), channel,
                                       is_data ? site.type("a") : kColorWithAlpha)};
          },
          [channel, name](const Arguments& arguments) {
            const Type type = arguments.type("a");
            if (type != kNumber && type.pixel != PixelType::color && channel >= type.channels) {
              throw arguments.error(
                  "a", fmt::format("there is no `{}` in {}", name, describe(arguments.expr("a"))));
            }
            return kNumber;
          }};
}

Type type_of_color(const Arguments& arguments) {
  return arguments.type("color").has_alpha() ? kColorWithAlpha : kColor;
}

}  // namespace

std::vector<Node> color_nodes() {
  const auto number = [](std::string_view name, std::string_view help = "") {
    return parameter(name, Takes::number, help);
  };
  return {
      {"rgb",
       "A colour from linear channels. A string such as \"#8a8178\" is a colour too, in sRGB.",
       "rgb(u, v, 0.5 + 0.5 * perlin())",
       {number("r"), number("g"), number("b"), number("a", "Alpha.").optional("none")},
       gather_channels,
       [](const Arguments& arguments) {
         return Type{PixelType::color, channels_given(arguments)};
       }},
      {"ramp",
       "Maps a number to colours, holding the end ones past the ends.",
       "ramp(fbm(perlin()), [[-0.4, \"#14305c\"], [0, \"#d9c58b\"], [0.4, \"#2f5d28\"]], "
       "space=\"oklab\")",
       {number("x"),
        parameter("stops", Takes::list,
                  "[position, colour] pairs in rising order, or colours spread evenly from 0 to 1. "
                  "A colour may be any expression, or a number."),
        choice("space", {"linear", "oklab"}, "Blend as light mixes, or in steps that look even."),
        choice("interp", {"linear", "smoothstep"}, "Whether to ease in and out of each stop.")},
       lower_ramp,
       type_of_ramp},
      {"blend",
       "Lays one colour over another, in linear light, respecting the alpha of both.",
       "blend(\"#b0804a\", worley(), mode=\"multiply\", opacity=0.8)",
       {parameter("base", Takes::color, ""), parameter("top", Takes::color, ""),
        choice("mode",
               {"normal", "multiply", "screen", "overlay", "soft_light", "add", "subtract",
                "darken", "lighten", "difference"},
               ""),
        number("opacity", "It may be a mask.").within(0, 1).defaults_to(1)},
       lower_blend,
       type_of_blend},
      {"adjust",
       "Changes hue, saturation and lightness, in OKLab, and keeps the result in gamut.",
       "adjust(\"#c8553d\", hue=360 * u, saturation=v)",
       {parameter("color", Takes::color, ""),
        number("hue", "Degrees to turn it by, from red towards yellow.").defaults_to(0),
        number("saturation", "A factor: 0 is grey.").defaults_to(1),
        number("lightness", "A factor: 0 is black.").defaults_to(1)},
       lower_adjust,
       type_of_color},
      {"with_alpha",
       "The colour with this alpha, or with none.",
       "with_alpha(\"#3c78b4\", smoothstep(-0.3, 0.3, perlin()))",
       {parameter("color", Takes::color, ""), number("alpha").optional("none: it is removed")},
       [](const Site& site) {
         Channels color = as_type(site.channels("color"), kColor);
         if (site.has("alpha")) color.push_back(site.value("alpha"));
         return color;
       },
       [](const Arguments& arguments) {
         return arguments.has("alpha") ? kColorWithAlpha : kColor;
       }},
      {"luminance",
       "How bright a colour is, by the weights of Rec. 709.",
       "luminance(rgb(u, v, 1 - u))",
       {parameter("color", Takes::color, "")},
       [](const Site& site) {
         const Channels color = as_type(site.channels("color"), kColor);
         return Channels{color[0] * 0.2126 + color[1] * 0.7152 + color[2] * 0.0722};
       }},
      {"pack",
       "Up to four numbers in one image, stored as they are and not as sRGB.",
       "pack(worley(feature=\"id\"), abs(perlin()), v)",
       {number("r"), number("g").optional("0 or none"), number("b").optional("0 or none"),
        number("a").optional("none")},
       gather_channels,
       [](const Arguments& arguments) {
         return Type{PixelType::data, channels_given(arguments)};
       }},
      member(".r", 0, "The first channel: red, or a normal's x.", "rgb(u, v, 0).r"),
      member(".g", 1, "The second channel: green, or a normal's y.", "rgb(u, v, 0).g"),
      member(".b", 2, "The third channel: blue, or a normal's z.", "pack(0, 0, u * v).b"),
      member(".a", 3, "The fourth channel: alpha, which is 1 in a colour that has none.",
             "rgb(0, 0, 0, abs(perlin())).a"),
  };
}

}  // namespace texkiln
