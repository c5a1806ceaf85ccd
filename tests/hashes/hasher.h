// Bakes a row of the table. Its canvas is a key of kCanvases in hasher.cpp. Its text is either in
// the language, or is "@PRESET", or "@PRESET PARAM=VALUE".
#pragma once

#include <string>

#include "bake/kept_stages.h"
#include "kernels/simd.h"
#include "table.h"

namespace texkiln {

class Hasher {
 public:
  Hashes hash(const Row& row, Simd simd = choose_simd());

 private:
  /// A preset is eroded once for all targets, since that is slow and has no SIMD code.
  KeptStages preset_stages_;
};

}  // namespace texkiln
