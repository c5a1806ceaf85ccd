// The samples of a file, and how far two pictures are apart.
#pragma once

#include <cmath>
#include <vector>

#include "formats/read/open_image.h"
#include "pipeline/expect.h"

namespace texkiln::test {

struct Samples {
  int channels = 0;
  std::vector<double> values;  ///< Of every level and slice.
};

inline Samples samples_of(const std::filesystem::path& path) {
  const std::unique_ptr<RowSource> rows = open_image(path);
  Samples samples{rows->info().channels};
  for (const Surface& surface : surfaces_of(rows->info())) {
    std::vector<double> row(static_cast<std::size_t>(surface.width) * samples.channels);
    for (int y = 0; y < surface.height; ++y) {
      rows->read_row(row);
      samples.values.insert(samples.values.end(), row.begin(), row.end());
    }
  }
  return samples;
}

/// In decibels, over the first `channels` of two 8-bit pictures.
inline double psnr(const Samples& a, const Samples& b, int channels) {
  const std::size_t pixels = a.values.size() / a.channels;
  REQUIRE(pixels == b.values.size() / b.channels);
  double sum = 0;
  for (std::size_t i = 0; i < pixels; ++i) {
    for (int c = 0; c < channels; ++c) {
      sum += std::pow(a.values[i * a.channels + c] - b.values[i * b.channels + c], 2);
    }
  }
  return 10 * std::log10(255.0 * 255 * static_cast<double>(pixels) * channels / sum);
}

/// The command exits 2 with these words, and leaves no file.
inline void expect_refused(const std::string& words, const std::string& cause) {
  const Shell shell;
  expect(shell, "texkiln bake " + words, 2, {cause});
  CHECK(shell.files().empty());
}

}  // namespace texkiln::test
