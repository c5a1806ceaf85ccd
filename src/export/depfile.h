// The dependency file that tells Make and Ninja what a bake read.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace texkiln {

struct DepfileRule {
  std::vector<std::filesystem::path> targets;
  std::vector<std::filesystem::path> inputs;
};

/// The rules, then an empty rule for each input, so that Make goes on when one has been deleted.
/// Refuses a path that the two would not read alike.
std::string depfile_text(const std::vector<DepfileRule>& rules);

/// For the first input whose name Ninja would misread.
std::optional<std::string> depfile_note(const std::vector<std::filesystem::path>& inputs);

}  // namespace texkiln
