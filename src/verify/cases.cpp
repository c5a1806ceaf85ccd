#include "verify/cases.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/non_finite.h"
#include "base/number.h"
#include "base/wording.h"
#include "verify/compare/compare_report.h"
#include "verify/report_json.h"

namespace texkiln {
namespace {

Json json_of(const ComparedImage& image, bool was_read) {
  Json json = {{"path", or_null(image.is_file, image.name)}, {"missing", image.missing}};
  json.update(fields_or_nulls(image.info.width != 0, json_of(image.info)));
  json["nan"] =
      or_null(was_read, Json{{"pixels", image.nan_pixels},
                             {"first", or_null(image.nan_pixels > 0, json_of(image.first_nan))}});
  return json;
}

Json json_of(const Comparison& comparison) {
  const bool was_read = comparison.pixels > 0;
  const Differences& found = comparison.differences;
  Json worst = json_of(found.worst);
  worst.update({{"channel", found.worst_channel}, {"a", found.worst_a}, {"b", found.worst_b}});
  const Json box = {{"min", json_of(found.box_min)}, {"max", json_of(found.box_max)}};
  return {{"a", json_of(comparison.a, was_read)},
          {"b", json_of(comparison.b, was_read)},
          {"tolerance", comparison.tolerance},
          {"pixels", comparison.pixels},
          {"differing_pixels", or_null(was_read, found.count)},
          {"largest_difference", or_null(was_read, found.largest)},
          {"mean_difference", or_null(was_read, found.mean)},
          {"worst", or_null(found.largest > 0, worst)},
          {"box", or_null(found.count > 0, box)},
          {"heat_map", or_null(!comparison.heat_map.empty(), comparison.heat_map.string())}};
}

std::string junit_suite(std::string_view suite, std::span<const CaseResult> cases) {
  const std::string name = xml_text(suite);
  std::string xml =
      fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\">\n", name,
                  cases.size(), count_failures(cases));
  for (const CaseResult& one : cases) {
    xml += fmt::format(R"(    <testcase classname="{}" name="{}")", name, xml_text(one.name));
    if (one.failure.empty()) {
      xml += "/>\n";
      continue;
    }
    const std::vector<std::string_view> lines = split(one.message, "\n");
    xml += fmt::format(">\n      <failure type=\"{0}\" message=\"{1}\">{1}", xml_text(one.failure),
                       xml_text(lines[0]));
    for (const std::string_view line : std::span(lines).subspan(1)) {
      xml.append("\n").append(xml_text(line));
    }
    xml += "</failure>\n    </testcase>\n";
  }
  return xml + "  </testsuite>\n";
}

}  // namespace

CaseResult case_of(std::string name, const Comparison& comparison) {
  return {std::move(name), std::string(comparison.passed() ? "" : name_of(comparison.verdict)),
          describe(comparison), comparison};
}

CaseResult case_of(std::string name, const Error& error) {
  CaseResult result{std::move(name), "error", error.what(), {}, error.kind(), true};
  if (error.kind() == ErrorKind::check_failed) result.failure = "assertion";
  if (dynamic_cast<const NonFiniteError*>(&error) != nullptr) {
    result.failure = name_of(Verdict::nan);
    result.status = ErrorKind::check_failed;
  }
  return result;
}

std::ptrdiff_t count_failures(std::span<const CaseResult> cases) {
  return std::ranges::count_if(cases, [](const CaseResult& one) { return !one.failure.empty(); });
}

std::string json_report(std::span<const CaseResult> cases, const std::vector<std::string>& notes) {
  Json report = {
      {"passed", count_failures(cases) == 0}, {"cases", Json::array()}, {"notes", notes}};
  for (const CaseResult& one : cases) {
    report["cases"].push_back({{"name", one.name},
                               {"passed", one.failure.empty()},
                               {"failure", or_null(!one.failure.empty(), one.failure)},
                               {"message", one.message},
                               {"comparison", one.comparison ? json_of(*one.comparison) : Json()}});
    report["cases"].back().update(job_fields(one.preset, one.variant));
  }
  return json_text(report);
}

std::string junit_report(std::string_view suite, std::span<const CaseResult> cases) {
  const auto suite_of = [&](const CaseResult& one) {
    return one.preset.empty() ? std::string(suite) : job_label(one.preset, one.variant);
  };
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  if (cases.empty()) xml += junit_suite(suite, cases);
  while (!cases.empty()) {
    const std::string name = suite_of(cases[0]);
    const auto count =
        std::ranges::find_if(cases, [&](const CaseResult& one) { return suite_of(one) != name; }) -
        cases.begin();
    xml += junit_suite(name, cases.first(count));
    cases = cases.subspan(count);
  }
  return xml + "</testsuites>\n";
}

}  // namespace texkiln
