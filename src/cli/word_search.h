// How well a few typed words describe something.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace texkiln {

struct Described {
  std::vector<std::string_view> names;
  std::string summary;
  std::string details;
};

/// From the best to the worst.
enum class Fit { is_a_name, in_names, in_summary, in_details, none };

/// Case, punctuation, the order of words and endings such as -s and -ing do not matter.
Fit fit_of(std::string_view query, const Described& thing);

}  // namespace texkiln
