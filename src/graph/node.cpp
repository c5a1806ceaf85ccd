#include "graph/node.h"

#include <fmt/format.h>

#include <cmath>

#include "base/suggest.h"

namespace texkiln {

Parameter Parameter::defaults_to(double value) && {
  default_number = value;
  return std::move(*this);
}

Parameter Parameter::optional(std::string_view description) && {
  if_absent = description;
  return std::move(*this);
}

Parameter Parameter::within(double least, double most) && {
  low = least;
  high = most;
  return std::move(*this);
}

Parameter Parameter::at_least(double least) && {
  low = least;
  return std::move(*this);
}

Parameter Parameter::second_of_pair() && {
  ends_pair = true;
  return std::move(*this);
}

Parameter Parameter::positive() && {
  low = 0;
  excludes_low = true;
  return std::move(*this);
}

std::string Parameter::expectation() const {
  std::string limits;
  if (excludes_low) {
    limits = fmt::format(" above {}", low);
    if (std::isfinite(high)) limits += fmt::format(" and at most {}", high);
  } else if (std::isfinite(low)) {
    limits = fmt::format(" from {}", low);
    if (std::isfinite(high)) limits += fmt::format(" to {}", high);
  }
  switch (takes) {
    case Takes::number:
      return "a number" + limits;
    case Takes::color:
      return "a colour";
    case Takes::pixels:
    case Takes::rest:
      return "a number, colour, normal or packed data";
    case Takes::range:
      return "a range such as 0..1";
    case Takes::list:
      return "a list";
    case Takes::number_or_list:
      return "a number, or a list of 2 or 3";
    case Takes::number_or_range:
      return "a number, or a range to draw from";
    case Takes::material:
      return "a material";
    case Takes::points:
      return "a list of [x, y], SVG path data, or the name of a .csv file";
    case Takes::named:
      return "NAME=VALUE, any number of times";
    case Takes::real:
      return "a constant" + limits;
    case Takes::whole:
      return "a whole number" + limits;
    case Takes::seed:
      return "a whole number from 0 to 2^64 - 1";
    case Takes::flag:
      return "true or false";
    case Takes::text:
      return "a string";
    case Takes::reals:
      return low == high ? fmt::format("a list of {} constants", low)
                         : fmt::format("a list of {} to {} constants", low, high);
    case Takes::choice:
      break;
  }
  std::vector<std::string> quoted;
  quoted.reserve(choices.size());
  for (const std::string& word : choices) quoted.push_back('"' + word + '"');
  return one_of(quoted);
}

std::string Parameter::default_spelling() const {
  if (!choices.empty()) return fmt::format("\"{}\"", choices.front());
  if (!default_number) return "";
  if (takes == Takes::flag) return *default_number != 0 ? "true" : "false";
  return fmt::format("{}", *default_number);
}

Parameter choice(std::string_view name, std::vector<std::string> choices, std::string_view help) {
  return {.name = name, .takes = Takes::choice, .help = help, .choices = std::move(choices)};
}

std::string Node::signature() const {
  const bool is_word = name[0] >= 'a' && name[0] <= 'z';
  if (is_value) return std::string(name);
  if (!is_word) {
    return parameters.size() == 2 ? fmt::format("a {} b", name)
           : name[0] == '.'       ? fmt::format("a{}", name)
                                  : std::string(name);
  }
  std::string text;
  for (const Parameter& each : parameters) {
    const std::string fallback = each.default_spelling();
    text += fmt::format("{}{}{}{}", text.empty() ? "" : ", ",
                        each.takes == Takes::rest    ? "..."
                        : each.takes == Takes::named ? "NAME=VALUE..."
                                                     : each.name,
                        fallback.empty() ? "" : "=", fallback);
  }
  return fmt::format("{}({})", name, text);
}

void Registry::add(std::string_view family, std::vector<Node> nodes) {
  for (Node& node : nodes) {
    node.family = family;
    nodes_.push_back(std::move(node));
    by_name_[nodes_.back().name] = &nodes_.back();
  }
}

const Node* Registry::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

}  // namespace texkiln
