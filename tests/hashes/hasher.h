// Bakes a row of the table. Its canvas is a key of kCanvases in hasher.cpp. Its text is either in
// the language, or is "@PRESET", or "@PRESET PARAM=VALUE".
#pragma once

#include <map>
#include <optional>
#include <string>

#include "bake/baker.h"
#include "table.h"

namespace texkiln {

class Hasher {
 public:
  Hashes hash(const Row& row, Simd simd = choose_simd());

 private:
  using Stages = std::map<std::string, std::optional<Plane>>;
  /// A preset is eroded once for all targets, since that is slow and has no SIMD code.
  Stages preset_stages_;
};

}  // namespace texkiln
