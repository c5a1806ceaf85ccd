// What a golden test passes without having checked it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "export/file_plan.h"

namespace texkiln {

/// Notes on a range that is measured afresh, and on files in `folder` that are named for this
/// preset but for none of its outputs.
std::vector<std::string> golden_notes(Source& source, const ExportJob& job,
                                      const std::filesystem::path& folder);

}  // namespace texkiln
