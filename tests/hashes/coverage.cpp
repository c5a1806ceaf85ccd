#include "coverage.h"

#include <fmt/format.h>

#include <algorithm>

#include "cases.h"
#include "hasher.h"
#include "texkiln/error.h"

namespace texkiln {
namespace {

std::vector<Case> all_cases() {
  std::vector<Case> cases = node_cases();
  for (Case& each : built_in_file_cases()) cases.push_back(std::move(each));
  return cases;
}

bool differs_from_baseline(const Table& table, const Case& wanted, const std::string& canvas,
                           const Hashes& hashes) {
  const auto baseline = table.rows().find({wanted.baseline, canvas});
  return baseline != table.rows().end() && baseline->second.pixels != hashes.pixels;
}

bool shows_its_setting(const Table& table, const Case& wanted) {
  return std::ranges::any_of(wanted.canvases, [&](const std::string& canvas) {
    const auto row = table.rows().find({wanted.text, canvas});
    return row != table.rows().end() && differs_from_baseline(table, wanted, canvas, row->second);
  });
}

struct Gap {
  std::vector<std::pair<Row, Hashes>> rows;  ///< Those that would fill it.
  std::string obstacle;                      ///< Why it cannot be filled, if it cannot.
};

Gap find_gap(const Table& table, const Case& wanted, Hasher& hasher) {
  const bool has_baseline = !wanted.baseline.empty();
  if (has_baseline && shows_its_setting(table, wanted)) return {};
  Gap gap;
  for (const std::string& canvas : wanted.canvases) {
    const Row row{wanted.text, canvas};
    if (table.rows().contains(row)) continue;
    try {
      const Hashes hashes = hasher.hash(row);
      // A baseline that is itself still missing is added first, and compared then.
      const bool can_compare = table.rows().contains({wanted.baseline, canvas});
      if (!can_compare || differs_from_baseline(table, wanted, canvas, hashes)) {
        gap.rows.emplace_back(row, hashes);
      }
    } catch (const Error& error) {
      // Not everything tiles, or works on a volume, but all must work on the first canvas.
      if (canvas == wanted.canvases.front()) return {{}, error.what()};
    }
  }
  if (has_baseline && gap.rows.empty()) gap.obstacle = "its pixels are those of " + wanted.baseline;
  return gap;
}

void print_obstacle(const Case& wanted, const Gap& gap) {
  fmt::print(
      "no row can be made for {}\n  {}\n"
      "  Give it other arguments at the top of node_cases.cpp or built_in_file_cases.cpp.\n",
      wanted.text, gap.obstacle);
}

}  // namespace

int report_missing_rows(const Table& table) {
  Hasher hasher;
  int missing = 0;
  for (const Case& wanted : all_cases()) {
    const Gap gap = find_gap(table, wanted, hasher);
    if (!gap.obstacle.empty()) print_obstacle(wanted, gap);
    if (!gap.rows.empty()) fmt::print("missing from the table; run with --add: {}\n", wanted.text);
    if (!gap.obstacle.empty() || !gap.rows.empty()) ++missing;
  }
  return missing;
}

int add_missing_rows(Table& table) {
  Hasher hasher;
  int left = 0;
  for (const Case& wanted : all_cases()) {
    const Gap gap = find_gap(table, wanted, hasher);
    for (const auto& [row, hashes] : gap.rows) table.append(row, hashes);
    if (gap.obstacle.empty()) continue;
    print_obstacle(wanted, gap);
    ++left;
  }
  return left;
}

}  // namespace texkiln
