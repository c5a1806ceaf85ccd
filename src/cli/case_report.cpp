#include "cli/case_report.h"

#include <algorithm>
#include <utility>

#include "base/make_error.h"
#include "base/number.h"
#include "base/wording.h"
#include "cli/print.h"
#include "export/side_file.h"
#include "platform/output_file.h"

namespace texkiln {
namespace {

void print_case(const CaseResult& result, bool with_job) {
  const std::string job = with_job && !result.preset.empty()
                              ? printable(job_label(result.preset, result.variant)) + ": "
                              : "";
  if (result.from_error) {
    return print_message(job.empty()
                             ? result.message
                             : fmt::format("FAIL {}{}\n{}", job, result.failure, result.message));
  }
  print_message(fmt::format("{} {}{}: {}", result.failure.empty() ? "ok  " : "FAIL", job,
                            printable(result.name), result.message));
}

}  // namespace

FlagGroup comparison_flags(std::vector<Flag> own) {
  own.push_back({"--tolerance", "N",
                 "The largest difference that passes: steps in integer images, values in float "
                 "ones. Default 0."});
  own.push_back({"--json", "", "Reports every case on standard output."});
  own.push_back({"--junit", "FILE", "Writes the same as JUnit XML, on failure too."});
  return {"Comparison", std::move(own)};
}

double read_tolerance(const CommandLine& line) {
  if (!line.has("--tolerance")) return 0;
  const double tolerance = parse_real(line.text("--tolerance")).value_or(-1);
  if (tolerance < 0) throw line.bad_value("--tolerance", "a number from 0");
  return tolerance;
}

CaseReport::CaseReport(const CommandLine& line)
    : notes(line), line_(line), junit_(line.text("--junit")) {
  if (junit_ == "-" && line.has("--json")) {
    throw bad_input("--json and --junit - cannot both use standard output");
  }
}

void CaseReport::protect(const std::vector<std::filesystem::path>& paths, std::string_view role) {
  if (junit_.empty()) return;
  const std::filesystem::path junit = std::exchange(junit_, {});  // If refused, it stays empty.
  refuse_clash("--junit", junit, paths, role);
  junit_ = junit;
}

int CaseReport::run(const std::function<void(std::vector<CaseResult>&)>& work) {
  std::vector<CaseResult> cases;
  try {
    work(cases);
  } catch (const Error& error) {
    cases.push_back(case_of(suite, error));
  }
  int status = 0;
  for (const CaseResult& result : cases) {
    if (!result.failure.empty()) status = std::max(status, static_cast<int>(result.status));
    if (!result.failure.empty() || !line_.has("--quiet")) print_case(result, names_jobs);
    if (result.comparison && !result.comparison->note.empty()) notes.add(result.comparison->note);
  }
  if (names_jobs && status != 0) {
    print_message(fmt::format("error: {} of {} failed", count_failures(cases),
                              counted(std::ssize(cases), "case")));
  }
  if (line_.has("--json")) print_data(json_report(cases, notes.all()));
  if (!junit_.empty()) write_text_file(junit_, junit_report(suite, cases));
  return status;
}

}  // namespace texkiln
