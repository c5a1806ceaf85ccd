// Shorthand for what a command must print.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "support/catch.h"
#include "support/shell.h"

namespace texkiln::test {

/// Runs a command that must exit with `status` and have each of `parts` on standard error.
inline void expect(const Shell& shell, const std::string& command, int status,
                   const std::vector<std::string>& parts = {}) {
  const Outcome outcome = shell.run(command);
  INFO(command << "\n" << outcome.err);
  CHECK(outcome.status == status);
  for (const std::string& part : parts) CHECK_THAT(outcome.err, has(part));
}

inline nlohmann::json json_from(const Shell& shell, const std::string& command) {
  return nlohmann::json::parse(shell.run(command + " --json").out);
}

}  // namespace texkiln::test
