// The numbers to type into an engine's importer, so that a height comes out at its true size. A
// world unit is taken to be a metre.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "export/targets/target.h"
#include "graph/graph.h"
#include "texkiln/report.h"

namespace texkiln {

struct ImportSetting {
  std::string key;    ///< In JSON.
  std::string label;  ///< As the engine shows it, with the unit.
  std::variant<int, double, bool, std::string> value;

  friend bool operator==(const ImportSetting&, const ImportSetting&) = default;
};

/// For the files of one seed, since `--range auto` gives each its own range.
struct ImportSettings {
  std::uint64_t seed = 0;
  std::vector<ImportSetting> settings;
};

struct ImportAdvice {
  std::vector<ImportSettings> seeds;  ///< Those that have any settings.
  std::vector<std::string> notes;
};

ImportAdvice import_advice(ExportTarget engine, const Graph& graph, const Report& report);

/// The settings as lines, with no last line end; seeds that agree are shown once.
std::string describe(ExportTarget engine, const ImportAdvice& advice);

}  // namespace texkiln
