// Finds the cases of cases.h that the table does not cover, and adds their rows.
#pragma once

#include "table.h"

namespace texkiln {

/// Prints each case that lacks a row, and returns their number.
int report_missing_rows(const Table& table);

/// Appends the rows that are lacking. Prints each case that cannot have one, and returns their
/// number.
int add_missing_rows(Table& table);

}  // namespace texkiln
