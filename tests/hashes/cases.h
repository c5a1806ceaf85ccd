// What the table must cover. The cases follow from the registry of nodes and from the built-in
// files, so whatever is added to those has a case at once.
#pragma once

#include <string>
#include <vector>

namespace texkiln {

struct Case {
  std::string text;
  /// The same without the one setting that the case is about, or empty if there is no such setting.
  /// With a baseline, a row counts only if its pixels differ from the baseline's, and one row is
  /// enough. Without, there must be a row for the first canvas and for each other that it bakes on.
  std::string baseline;
  std::vector<std::string> canvases;
};

// In both lists, a baseline is a case itself, and comes before those that name it.

/// Each node's example, and each choice and optional parameter away from its default.
std::vector<Case> node_cases();

/// Each library function and its optional parameters, and each preset at both ends of each param.
std::vector<Case> built_in_file_cases();

}  // namespace texkiln
