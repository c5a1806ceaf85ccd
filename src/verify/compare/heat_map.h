// A PNG that shows where two pictures differ. Pixels that pass are a dim grey copy of the first
// picture. The others run from red, for the smallest differences, to pale yellow, for the whole
// range; NaN is magenta. Slices and mip levels lie one below the other.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "formats/read/row_source.h"
#include "formats/writer.h"

namespace texkiln {

class HeatMap {
 public:
  HeatMap(const std::filesystem::path& path, const ImageInfo& compared);

  /// `differences` has one entry for each pixel of `samples`, and is 0 where it passes.
  void add_row(std::span<const double> samples, std::span<const double> differences);

  /// After the last row. Without this, no file appears.
  void commit();

 private:
  [[nodiscard]] std::array<float, 3> color(double sample, double difference) const;
  void write_band();

  ImageInfo compared_;
  OutputFile file_;
  std::unique_ptr<BandSink> sink_;
  BandLayout layout_;
  std::size_t row_bytes_ = 0;
  std::array<std::vector<float>, 3> colors_;
  std::vector<std::uint8_t> rows_;  ///< The context rows, and then the band.
  EncodedBand band_;
};

}  // namespace texkiln
