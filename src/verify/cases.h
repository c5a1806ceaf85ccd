// The cases that check and compare judge, and their reports as JSON and as JUnit XML.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "texkiln/error.h"
#include "verify/compare/compare.h"

namespace texkiln {

/// One entry of a report. Checks that compare no pixels, such as those of hashes, fill it directly.
struct CaseResult {
  std::string name;
  std::string failure;  ///< Its kind, such as "size_mismatch"; empty for a pass.
  std::string message;
  std::optional<Comparison> comparison;
  ErrorKind status = ErrorKind::check_failed;  ///< The exit status that a failure calls for.
  bool from_error = false;  ///< Then the message stands alone, and may have several lines.
};

CaseResult case_of(std::string name, const Comparison& comparison);
/// Its failure is "assertion", "nan" for a pixel that is not finite, or "error".
CaseResult case_of(std::string name, const Error& error);

std::string json_report(std::span<const CaseResult> cases,
                        const std::vector<std::string>& notes = {});
std::string junit_report(std::string_view suite, std::span<const CaseResult> cases);

}  // namespace texkiln
