// Fuzzes the readers that are the project's own: DDS for what starts as one, and otherwise CSV.
#include <cstdint>
#include <vector>

#include "file_holding.h"
#include "formats/read/readers.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace texkiln;
  try {
    InputFile file(file_holding(bytes, size));
    const bool is_dds = file.head(4) == "DDS ";
    const auto image = is_dds ? open_dds(std::move(file)) : open_csv(std::move(file), {});
    for (const Surface& surface : surfaces_of(image->info())) {
      std::vector<double> row(static_cast<std::size_t>(surface.width) * image->info().channels);
      for (int y = 0; y < surface.height; ++y) image->read_row(row);
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
