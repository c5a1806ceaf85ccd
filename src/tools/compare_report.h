// Comparisons as a line of text, as JSON and as JUnit XML.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tools/compare.h"

namespace texkiln {

/// One line, with no line end.
std::string describe(const Comparison& comparison);

/// One entry of a report. Checks that compare no pixels, such as those of hashes, fill it directly.
struct CaseResult {
  std::string name;
  std::string failure;  ///< Its kind, such as "size_mismatch"; empty for a pass.
  std::string message;
  std::optional<Comparison> comparison;
};

CaseResult case_of(std::string name, const Comparison& comparison);

std::string json_report(std::span<const CaseResult> cases);
std::string junit_report(std::string_view suite, std::span<const CaseResult> cases);

}  // namespace texkiln
