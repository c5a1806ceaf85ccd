// Bakes a preset to the hashes of its lock. What is hashed, and how, is frozen with the format.
#pragma once

#include "export/file_plan.h"
#include "verify/lock/lock_file.h"

namespace texkiln {

/// What besides the graph decides every pixel.
LockSettings lock_canvas(const Canvas& canvas, const RunOptions& run);

/// The job says how the outputs would be stored. As in a bake, it throws if an assertion fails or
/// an output is not finite. No fault of another definition stops it.
Lock make_lock(Source& source, const ExportJob& job);

}  // namespace texkiln
