// What has changed since a lock was written.
#pragma once

#include <vector>

#include "verify/cases.h"
#include "verify/lock/lock_file.h"

namespace texkiln {

/// The case "canvas". If it fails, the hashes say nothing more.
CaseResult compare_canvases(const LockSettings& locked, const LockSettings& now);

/// The case "definitions", which names the first that changed, and then one for each output.
/// Entries are matched by name, in any order. A definition that is only added, removed or renamed
/// is mentioned and passes, while an output that is fails.
std::vector<CaseResult> compare_entries(const std::vector<LockEntry>& locked,
                                        const std::vector<LockEntry>& now);

/// Whether the lock holds a mesh without the hash of its normals. It then passes on its heights
/// alone.
bool lacks_mesh_normals(const std::vector<LockEntry>& locked, const std::vector<LockEntry>& now);

}  // namespace texkiln
