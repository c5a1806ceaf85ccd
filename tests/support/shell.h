// Runs the built program, as a user's script would.
#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "support/temp_folder.h"

namespace texkiln::test {

struct Outcome {
  int status = 0;  ///< 128 + the signal, if one ended it.
  std::string out;
  std::string err;
};

/// Whether `texkiln` is the Windows program, under Wine. A case that needs POSIX throughout is
/// tagged [posix] instead.
inline bool tests_windows() { return std::getenv("TEXKILN_TEST_WINDOWS") != nullptr; }

/// Whether the system under test has no file of this name.
inline bool is_barred_name(const std::string& name) {
  return tests_windows() && name.find_first_of("<>:\"|?*\\") != std::string::npos;
}

/// A temporary folder to run commands in.
class Shell : public TempFolder {
 public:
  /// Runs a bash command line there, with the built `texkiln` first on the PATH, or else the one in
  /// the folder that TEXKILN_TEST_BIN names.
  Outcome run(const std::string& command, const std::string& input = "") const;

  /// The standard output of a command that must succeed; otherwise throws its standard error.
  std::string output_of(const std::string& command, const std::string& input = "") const;

  /// Every file in the folder and below, hidden ones too, as sorted relative paths.
  [[nodiscard]] std::vector<std::string> files() const;
};

}  // namespace texkiln::test
