// Checks a table of pixel hashes on every SIMD target that this CPU has.
//
//   pixel_hashes TABLE            fails on any difference, and on a case of cases.h with no row
//   pixel_hashes TABLE SIMD       checks the rows that are there on one target, which it must have
//   pixel_hashes TABLE --add      appends the missing rows; it never changes one that is there
//   pixel_hashes TABLE --append   appends a row for each line "CANVAS TEXT" of standard input
#include <fmt/format.h>

#include <iostream>

#include "coverage.h"
#include "hasher.h"
#include "texkiln/error.h"

namespace texkiln {
namespace {

bool check_row(Hasher& hasher, const Row& row, const Hashes& expected, Simd simd) {
  try {
    const Hashes found = hasher.hash(row, simd);
    if (found == expected) return true;
    fmt::print("{} gives {} {}, not {} {}: {} {}\n", name_of(simd), found.pixels, found.bytes,
               expected.pixels, expected.bytes, row.canvas, row.text);
  } catch (const Error& error) {
    fmt::print("{} refuses {} {}\n{}\n", name_of(simd), row.canvas, row.text, error.what());
  }
  return false;
}

/// Returns the number of failures.
int check_rows(const Table& table, const std::vector<Simd>& targets) {
  if (table.rows().empty()) throw std::runtime_error("the table has no rows");
  Hasher hasher;
  int passed = 0;
  int failed = 0;
  for (const Simd simd : targets) {
    for (const auto& [row, expected] : table.rows()) {
      ++(check_row(hasher, row, expected, simd) ? passed : failed);
    }
    fmt::print("checked {}\n", name_of(simd));
  }
  fmt::print("{} passed, {} failed\n", passed, failed);
  return failed;
}

void append_rows(Table& table) {
  Hasher hasher;
  for (Row row; std::getline(std::cin >> row.canvas >> std::ws, row.text);) {
    table.append(row, hasher.hash(row));
  }
}

/// Returns the number of failures.
int run(Table table, std::string_view mode) {
  if (mode == "--add") return add_missing_rows(table);
  if (mode == "--append") {
    append_rows(table);
    return 0;
  }
  if (!mode.empty()) return check_rows(table, {choose_simd(mode)});
  const int failed = check_rows(table, supported_simd());
  return failed + report_missing_rows(table);
}

}  // namespace
}  // namespace texkiln

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: pixel_hashes TABLE [SIMD|--add|--append]");
  return texkiln::run(texkiln::Table(argv[1]), argc > 2 ? argv[2] : "") == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
