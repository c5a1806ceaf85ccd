#include "graph/expr.h"

#include <fmt/format.h>

#include <charconv>

#include "base/exact_math.h"

namespace texkiln {

std::string_view name_of(PixelType type) {
  constexpr std::array<std::string_view, 4> kNames = {"number", "color", "normal", "data"};
  return kNames[static_cast<std::size_t>(type)];
}

std::string describe(const Expr& expr) {
  if (expr.kind == Expr::Kind::list) return "a list";
  if (expr.kind == Expr::Kind::range) return "a range";
  if (expr.kind == Expr::Kind::material) return "a material";
  if (expr.kind == Expr::Kind::points) return "a set of points";
  if (!expr.type) return "a string";
  switch (expr.type->pixel) {
    case PixelType::number:
      return expr.has_call ? "a number that varies" : "a number";
    case PixelType::color:
      return expr.type->has_alpha() ? "a colour with alpha" : "a colour";
    case PixelType::normal:
      return "a normal";
    default:
      return fmt::format("{} packed channel{}", expr.type->channels,
                         expr.type->channels > 1 ? "s" : "");
  }
}

std::string spell(const Expr& constant) {
  switch (constant.kind) {
    case Expr::Kind::number:
      return constant.whole ? fmt::format("{}", *constant.whole)
                            : fmt::format("{}", constant.number);
    case Expr::Kind::text:
      return fmt::format("\"{}\"", constant.text);
    case Expr::Kind::range:
      return spell(*constant.items[0]) + ".." + spell(*constant.items[1]);
    case Expr::Kind::list: {
      constexpr std::size_t kLongest = 4096;  // Lists of lists can be exponentially long.
      std::string text;
      for (const Expr* item : constant.items) {
        text += text.empty() ? "" : ", ";
        if (text.size() > kLongest) return "[" + text.substr(0, kLongest) + "...]";
        text += spell(*item);
      }
      return "[" + text + "]";
    }
    default:
      return std::string(constant.span.text());
  }
}

std::vector<double> parse_color(std::string_view text) {
  if (!text.starts_with('#')) return {};
  text.remove_prefix(1);
  if (text.size() != 3 && text.size() != 4 && text.size() != 6 && text.size() != 8) return {};
  const std::size_t digits = text.size() <= 4 ? 1 : 2;
  std::vector<double> channels;
  for (const char* at = text.data(); at != text.data() + text.size(); at += digits) {
    unsigned level = 0;
    if (std::from_chars(at, at + digits, level, 16).ptr != at + digits) return {};
    const double encoded = level / (digits == 1 ? 15.0 : 255.0);
    channels.push_back(channels.size() < 3 ? exact::srgb_to_linear(encoded) : encoded);
  }
  return channels;
}

}  // namespace texkiln
