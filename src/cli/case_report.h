// What compare and check share: their cases shown as text, JSON and JUnit, and the exit status.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/notes.h"
#include "verify/cases.h"

namespace texkiln {

/// --tolerance, --json and --junit, after the command's `own`.
FlagGroup comparison_flags(std::vector<Flag> own);

double read_tolerance(const CommandLine& line);

class CaseReport {
 public:
  explicit CaseReport(const CommandLine& line);

  /// Refuses a JUnit report that would overwrite one of `paths`, which are each `role`.
  void protect(const std::vector<std::filesystem::path>& paths, std::string_view role);

  /// Has `work` add its cases, and reports them. An Error from it is one more case, so that no
  /// report of an earlier run is left to stand for this one. Returns the exit status.
  int run(const std::function<void(std::vector<CaseResult>&)>& work);

  std::string suite;        ///< What the JUnit report is called.
  bool names_jobs = false;  ///< Each line says which job it is of.
  Notes notes;

 private:
  const CommandLine& line_;
  std::filesystem::path junit_;  ///< Empty for none.
};

}  // namespace texkiln
