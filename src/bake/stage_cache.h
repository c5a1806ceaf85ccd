// Keeps whole-canvas stages in a folder, each in a file named by the digest of all that made it.
//
// Entries are renamed into place whole, so processes can share a folder without locks. One that is
// damaged fails its checksum and is computed again.
#pragma once

#include <filesystem>

#include "bake/kept_stages.h"
#include "engine/engine.h"
#include "texkiln/options.h"

namespace texkiln {

/// engine_options, with a store that looks in `kept`, if there is one, and then in the folder that
/// `run` names.
EngineOptions engine_options_with_cache(const RunOptions& run, KeptStages* kept = nullptr);

}  // namespace texkiln
