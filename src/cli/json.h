// JSON for reports. Fields keep their order, and a name that is not UTF-8 does not stop a report.
#pragma once

#include <nlohmann/json.hpp>

#include "cli/terminal.h"

namespace texkiln {

using Json = nlohmann::ordered_json;

inline void print_json(const Json& json) {
  print_data(json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace texkiln
