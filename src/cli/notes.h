// The notes of one command: each is shown once on standard error, unless --quiet was given, and is
// kept for --json.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.h"
#include "export/export_job.h"

namespace texkiln {

class Notes {
 public:
  explicit Notes(const CommandLine& line);
  Notes(const Notes&) = delete;
  Notes& operator=(const Notes&) = delete;

  void add(std::string_view text);
  void add_all(std::span<const std::string> texts);

  /// Has `run` report to this.
  void listen_to(RunOptions& run);
  /// The same, and adds what the job's target had to say.
  void listen_to(ExportJob& job);

  [[nodiscard]] const std::vector<std::string>& all() const { return all_; }

 private:
  RunOptions shown_;
  std::vector<std::string> all_;
};

}  // namespace texkiln
