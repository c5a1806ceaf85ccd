// A folder that holds a copy of cases/, and short ways to bake there and to judge the numbers.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "support/catch.h"
#include "support/shell.h"

namespace texkiln::test {

using Numbers = std::vector<double>;

class Studio : public Shell {
 public:
  Studio();

  /// Bakes to standard output as CSV.
  [[nodiscard]] Outcome bake(const std::string& text, const std::string& flags = "") const;
  /// The floats of a bake, which must get no note.
  [[nodiscard]] Numbers floats(const std::string& text, const std::string& flags = "") const;
  /// The same as samples of 8 or 16 bits.
  [[nodiscard]] Numbers levels(const std::string& text, const std::string& flags = "",
                               int bits = 8) const;
  /// The message of a bake that must exit 2.
  [[nodiscard]] std::string refusal(const std::string& text, const std::string& flags = "") const;

  /// Every sample of a file as GDAL reads it, with the channels interleaved.
  [[nodiscard]] Numbers read_by_gdal(const std::string& name) const;
  /// The numbers that a jq filter picks from what gdalinfo says of a file.
  [[nodiscard]] Numbers gdal_says(const std::string& name, const std::string& filter) const;
  /// Whether `compare` finds the two equal.
  [[nodiscard]] bool same(const std::string& operands) const;
};

/// Those that commas and line ends part.
Numbers numbers_in(const std::string& text);

/// The largest difference, with `expected` repeated as often as it takes. NaN if any is.
double farthest(const Numbers& found, const Numbers& expected);

}  // namespace texkiln::test
