// Which jobs a command line stands for, and which of them belong to this shard.
#pragma once

#include <array>
#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bake/source.h"
#include "cli/command.h"
#include "export/export_job.h"

namespace texkiln {

/// One SOURCE, with one value for each param that is varied.
struct Job {
  std::size_t number = 0;  ///< Among those of every shard.
  CommandLine line;        ///< The command that would do this job alone.
  bool in_shard = true;
  std::optional<std::array<int, 2>> shard;  ///< Its own tiles or seeds, as FileOptions has it.

  std::unique_ptr<Source> source;  ///< Null while it is not needed.
  std::string preset;              ///< Its name, once it has been read.
  ExportJob work;
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> results;
  bool is_small = false;

  std::vector<std::string> held_notes;  ///< From a time when they could not be shown.
  std::exception_ptr failure;           ///< An Error.

  /// Calls `step` unless the job has failed, and keeps what it read and any Error that it throws.
  void attempt(const std::function<void()>& step);

  /// The SOURCE as typed.
  [[nodiscard]] std::string operand() const;
  [[nodiscard]] std::string label() const { return job_label(operand(), work.variant); }
};

[[nodiscard]] bool has_several_jobs(const CommandLine& line);

/// Adds them by SOURCE, and then by variant, with the first --vary changing slowest. If it throws,
/// `jobs` has those that were begun.
void list_jobs(const CommandLine& line, const FileOptions& files, std::vector<Job>& jobs);

}  // namespace texkiln
