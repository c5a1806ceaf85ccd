#include "verify/compare/compare_report.h"

#include <fmt/format.h>

#include "base/wording.h"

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
    case Verdict::bit_depth_mismatch:
      return "bit depth mismatch: " + for_both(comparison, " but ", [](Image image) {
               return "is " + image.info.sample_text();
             });
    case Verdict::missing_file:
      break;
  }
  return "missing file: " + for_both(comparison, " and ", [](Image image) {
           return image.missing ? "does not exist" : "";
         });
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

}  // namespace texkiln
