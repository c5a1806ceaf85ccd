#include "tools/compare_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/non_finite.h"
#include "base/number.h"
#include "tools/report_text.h"

namespace texkiln {
namespace {

/// What `say` makes of each picture, leaving out what is empty.
template <class Say>
std::string for_both(const Comparison& comparison, std::string_view joint, Say say) {
  const auto part = [&](const ComparedImage& image) {
    const std::string text = say(image);
    return text.empty() ? text : fmt::format("`{}` {}", image.name, text);
  };
  const std::string a = part(comparison.a);
  const std::string b = part(comparison.b);
  return fmt::format("{}{}{}", a, a.empty() || b.empty() ? "" : joint, b);
}

std::string amount(const Comparison& comparison, double difference) {
  if (comparison.a.info.is_float()) return fmt::format("{:.6g}", difference);
  return fmt::format("{:.6g} step{}", difference, difference == 1 ? "" : "s");
}

std::string describe_differences(const Comparison& comparison) {
  const Differences& found = comparison.differences;
  const bool one_channel = comparison.a.info.channels == 1;
  return fmt::format(
      "{} of {} ({}) {}{}, between {} and {}; mean {}, largest {} at {}{} ({} against {})",
      found.count, counted(comparison.pixels, "pixel"), percent(found.count, comparison.pixels),
      found.count == 1 ? "differs" : "differ",
      comparison.tolerance > 0 ? " by more than " + amount(comparison, comparison.tolerance) : "",
      found.box_min.text(), found.box_max.text(), amount(comparison, found.mean),
      amount(comparison, found.largest), found.worst.text(),
      one_channel ? "" : fmt::format(" in channel {}", found.worst_channel),
      sample_text(found.worst_a), sample_text(found.worst_b));
}

std::string describe_verdict(const Comparison& comparison) {
  using Image = const ComparedImage&;
  switch (comparison.verdict) {
    case Verdict::match:
      if (comparison.differences.largest == 0) return "identical pixels";
      return fmt::format("within the tolerance: the largest difference is {} at {}",
                         amount(comparison, comparison.differences.largest),
                         comparison.differences.worst.text());
    case Verdict::pixels_differ:
      return describe_differences(comparison);
    case Verdict::nan:
      return "NaN: " + for_both(comparison, " and ", [](Image image) -> std::string {
               if (image.nan_pixels == 0) return "";
               return fmt::format("holds it in {}, first at {}", counted(image.nan_pixels, "pixel"),
                                  image.first_nan.text());
             });
    case Verdict::size_mismatch:
      return "size mismatch: " + for_both(comparison, " but ", [](Image image) {
               return image.info.width == 0 ? "has too many or too few samples"
                                            : "is " + image.info.size_text();
             });
    case Verdict::channel_mismatch:
      return "channel mismatch: " + for_both(comparison, " but ", [](Image image) {
               return "has " + counted(image.info.channels, "channel");
             });
    case Verdict::depth_mismatch:
      return "depth mismatch: " + for_both(comparison, " but ", [](Image image) {
               return "is " + image.info.sample_text();
             });
    case Verdict::missing_file:
      break;
  }
  return "missing file: " + for_both(comparison, " and ", [](Image image) {
           return image.missing ? "does not exist" : "";
         });
}

Json json_of(const ComparedImage& image) {
  Json json = {{"name", image.name}, {"missing", image.missing}};
  if (image.info.width != 0) json.update(json_of(image.info));
  json["nan_pixels"] = image.nan_pixels;
  if (image.nan_pixels > 0) json["first_nan"] = json_of(image.first_nan);
  return json;
}

Json json_of(const Comparison& comparison) {
  Json json = {{"a", json_of(comparison.a)},
               {"b", json_of(comparison.b)},
               {"tolerance", comparison.tolerance}};
  if (comparison.pixels == 0) return json;
  const Differences& found = comparison.differences;
  json.update({{"pixels", comparison.pixels},
               {"differing_pixels", found.count},
               {"largest_difference", found.largest},
               {"mean_difference", found.mean}});
  if (found.largest > 0) {
    json["worst"] = json_of(found.worst);
    json["worst"].update(
        {{"channel", found.worst_channel}, {"a", found.worst_a}, {"b", found.worst_b}});
  }
  if (found.count > 0)
    json["box"] = {{"min", json_of(found.box_min)}, {"max", json_of(found.box_max)}};
  if (!comparison.heat_map.empty()) json["heat_map"] = comparison.heat_map.string();
  return json;
}

std::ptrdiff_t count_failures(std::span<const CaseResult> cases) {
  return std::ranges::count_if(cases, [](const CaseResult& one) { return !one.failure.empty(); });
}

}  // namespace

std::string describe(const Comparison& comparison) {
  std::string line = describe_verdict(comparison);
  if (!comparison.heat_map.empty()) line += fmt::format("; see `{}`", comparison.heat_map.string());
  for (const ComparedImage* image : {&comparison.a, &comparison.b}) {
    for (const std::string& note : image->info.notes) {
      line += fmt::format(" (`{}`: {})", image->name, note);
    }
  }
  return printable(line);
}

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

std::string json_report(std::span<const CaseResult> cases) {
  Json report = {{"passed", count_failures(cases) == 0}, {"cases", Json::array()}};
  for (const CaseResult& one : cases) {
    Json json = {{"name", one.name},
                 {"passed", one.failure.empty()},
                 {"failure", one.failure.empty() ? Json() : Json(one.failure)},
                 {"message", one.message}};
    if (one.comparison) json.update(json_of(*one.comparison));
    report["cases"].push_back(std::move(json));
  }
  return json_text(report);
}

std::string junit_report(std::string_view suite, std::span<const CaseResult> cases) {
  const std::string name = xml_text(suite);
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\">\n",
      name, cases.size(), count_failures(cases));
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
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace texkiln
