// What other programs call the things that nodes and library functions do.
#pragma once

#include <string_view>
#include <vector>

namespace texkiln {

struct OtherName {
  std::string_view program;
  std::string_view name;
};

/// The nearest things to a node or a function of a built-in library. They need not be the same.
std::vector<OtherName> other_names_of(std::string_view name);

}  // namespace texkiln
