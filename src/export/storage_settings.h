// The settings that decide how an output's floats are stored, in one table. The flags of `bake`,
// what `explain` shows and what a lock holds are all made from it.
//
// A new storage flag is a field of FileOptions, a row of the table, and the code that reads the
// field from ImageSpec::options.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/writer.h"

namespace texkiln {

struct StorageSetting {
  /// Its flag is "--" and this. It is also its key in a lock file, so it is frozen.
  std::string_view name;
  /// Its value for one output, with no blank in it; empty where it is off or has no effect.
  std::string (*state)(const ImageSpec&) = nullptr;

  // The rest is empty where the setting follows from another flag, such as --for.
  std::string_view value;  ///< What the flag takes, as help shows it; empty for a switch.
  std::string help;
  std::vector<std::string> choices;  ///< If there are any, the flag takes nothing else.
  /// Stores what was typed. Returns what the flag takes if that was not it, and otherwise "".
  std::string_view (*read)(std::string_view typed, FileOptions&) = nullptr;

  bool changes_samples = true;  ///< If not, locks leave it out.
};

std::span<const StorageSetting> storage_settings();

}  // namespace texkiln
