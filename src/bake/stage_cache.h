// Keeps whole-canvas stages in a folder, each in a file named by the digest of all that made it.
//
// Entries are renamed into place whole, so processes can share a folder without locks. One that is
// damaged fails its checksum and is computed again.
#pragma once

#include <filesystem>

#include "engine/engine.h"
#include "texkiln/options.h"

namespace texkiln {

StageStore open_stage_cache(const std::filesystem::path& folder);

/// engine_options, with the cache that `run` names.
EngineOptions engine_options_with_cache(const RunOptions& run);

}  // namespace texkiln
