#include "export/path_pattern.h"

#include <algorithm>

#include "base/make_error.h"
#include "base/number.h"
#include "base/suggest.h"

namespace texkiln {
namespace {

constexpr std::array<std::string_view, PathPattern::kFieldCount> kFieldNames = {
    "preset", "name", "seed", "x", "y", "z", "mip", "face"};
constexpr int kWidestPadding = 20;  // The digits of the largest seed.

/// What lies between a pair of braces.
struct FieldText {
  explicit FieldText(std::string_view with_braces) : braced(with_braces) {
    if (!braced.ends_with('}')) return;
    const std::string_view inside = braced.substr(1, braced.size() - 2);
    name = inside.substr(0, inside.find(':'));
    padding = inside.substr(name.size());
  }

  [[nodiscard]] std::size_t width(bool of_number) const {
    if (padding.empty()) return 0;
    if (!of_number) throw bad_input("`{}` cannot be padded, since it is not a number", braced);
    const std::uint64_t places =
        padding.starts_with(":0") ? parse_unsigned(padding.substr(1)).value_or(0) : 0;
    if (places < 1 || places > kWidestPadding) {
      throw bad_input("`{}` is not a field; to pad with zeros, type {{{}:03}}, up to {} places",
                      braced, name, kWidestPadding);
    }
    return places;
  }

  std::string_view braced;
  std::string_view name;
  std::string_view padding;  ///< From the colon on.
};

/// The text from an opening brace to the next closing one, or to the end.
std::string_view first_field(std::string_view text) {
  return text.substr(0, std::min(text.find('}'), text.size()) + 1);
}

/// The zeros go after any sign.
std::string padded(std::string number, std::size_t width) {
  const bool has_sign = number.starts_with('-') || number.starts_with('+');
  return number.insert(has_sign ? 1 : 0, width - std::min(width, number.size()), '0');
}

std::optional<std::string> value_for(const FieldText& field, std::span<const Variant> variant) {
  const auto found = std::ranges::find(variant, field.name, &Variant::param);
  if (found == variant.end()) return std::nullopt;
  return padded(found->value, field.width(parse_real(found->value).has_value()));
}

}  // namespace

PathPattern::PathPattern(std::string_view text, std::span<const Variant> variant) : texts_(1) {
  while (!text.empty()) {
    if (text.starts_with("{{") || text.starts_with("}}")) {
      text.remove_prefix(1);
    } else if (text.starts_with('{')) {
      add_field(first_field(text), variant);
      text.remove_prefix(first_field(text).size());
      continue;
    }
    texts_.back() += text.front();
    text.remove_prefix(1);
  }
}

void PathPattern::add_field(std::string_view braced, std::span<const Variant> variant) {
  const FieldText text(braced);
  if (const std::optional<std::string> value = value_for(text, variant)) {
    texts_.back() += *value;
    params_.emplace_back(text.name);
    return;
  }
  const auto* const found = std::ranges::find(kFieldNames, text.name);
  if (found != kFieldNames.end()) {
    const auto field = static_cast<Field>(found - kFieldNames.begin());
    slots_.push_back({field, text.width(field != preset && field != name && field != face)});
    texts_.emplace_back();
    return;
  }
  std::vector<std::string> known;
  known.reserve(kFieldNames.size() + variant.size());
  for (const std::string_view each : kFieldNames) known.push_back(fmt::format("{{{}}}", each));
  for (const Variant& each : variant) known.push_back(fmt::format("{{{}}}", each.param));
  throw bad_input(
      "the output path has an unknown field `{}`; {} (a param needs --vary; type {{{{ for a brace)",
      braced, suggest_or_list(braced, known));
}

bool PathPattern::has(Field field) const {
  return std::ranges::count(slots_, field, &Slot::field) > 0;
}

bool PathPattern::has(std::string_view param) const {
  return std::ranges::count(params_, param) > 0;
}

std::string PathPattern::fill(const Values& values) const {
  std::string path = texts_[0];
  for (std::size_t i = 0; i < slots_.size(); ++i)
    path += padded(values[slots_[i].field], slots_[i].width) + texts_[i + 1];
  return path;
}

void check_fit_for_path(const Variant& variant) {
  const auto& [param, value] = variant;
  if (std::ranges::count(kFieldNames, param) > 0) {
    throw bad_input("--vary cannot take `{0}`, since {{{0}}} is already a field of paths; {1}",
                    param, param == "seed" ? "use --seeds A..B" : "rename the param");
  }
  const auto is_barred = [](char c) {
    return std::string_view("/\\:*?\"<>|\x7F").find(c) != std::string_view::npos ||
           static_cast<unsigned char>(c) < ' ';
  };
  if (value.empty() || value == "." || value == ".." || std::ranges::any_of(value, is_barred)) {
    throw bad_input(
        "--vary {}: `{:.80}` cannot be part of a file's name, which has none of / \\ : * ? \" < > "
        "|; bake it alone, with --set",
        param, value);
  }
}

std::string fill_lock_path(std::string_view text, const std::string& preset,
                           std::span<const Variant> variant) {
  std::string path;
  while (!text.empty()) {
    const std::string_view field = text.starts_with('{') ? first_field(text) : "";
    const std::optional<std::string> value =
        field == "{preset}" ? preset : value_for(FieldText(field), variant);
    path += value ? *value : text.substr(0, 1);
    text.remove_prefix(value ? field.size() : 1);
  }
  return path;
}

}  // namespace texkiln
