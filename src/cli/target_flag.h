// --for, which bake, check and explain take.
#pragma once

#include <optional>

#include "cli/command.h"
#include "export/targets/target.h"

namespace texkiln {

FlagGroup engine_flags();

std::optional<ExportTarget> read_engine(const CommandLine& line);

/// Applies --for, if it was given, and shows its notes.
EngineFit apply_engine(const CommandLine& line, const RunOptions& run, Source& source,
                       FileOptions& files);

/// On standard error, unless --quiet was given.
void print_notes(const CommandLine& line, const std::vector<std::string>& notes);

}  // namespace texkiln
