// Runs the built program, as a user's script would.
#pragma once

#include <string>
#include <vector>

#include "support/temp_folder.h"

namespace texkiln::test {

struct Outcome {
  int status = 0;  ///< 128 + the signal, if one ended it.
  std::string out;
  std::string err;
};

/// A temporary folder to run commands in.
class Shell : public TempFolder {
 public:
  /// Runs a bash command line there, with the built `texkiln` first on the PATH.
  Outcome run(const std::string& command, const std::string& input = "") const;

  /// The standard output of a command that must succeed; otherwise throws its standard error.
  std::string output_of(const std::string& command, const std::string& input = "") const;

  /// Every file in the folder and below, hidden ones too, as sorted relative paths.
  [[nodiscard]] std::vector<std::string> files() const;
};

}  // namespace texkiln::test
