// Comma-separated floats: a line for each row, with a pixel's channels side by side.
#include "formats/write/file_sink.h"
#include "formats/write/float_text.h"

namespace texkiln {
namespace {

class CsvSink final : public FileSink {
 public:
  using FileSink::FileSink;

  [[nodiscard]] BandLayout layout() const override {
    BandLayout layout = FileSink::layout();
    layout.encoded_pixel_bytes = packer().channels() * (kFloatChars + 1.0);
    return layout;
  }

  void encode(const Band& band, EncodedBand& encoded) const override {
    const std::size_t row_samples = row_bytes() / sizeof(float);
    encoded.bytes.resize(band.row_count * row_samples * (kFloatChars + 1));
    char* const text = reinterpret_cast<char*>(encoded.bytes.data());
    char* end = text;
    const std::uint8_t* sample = band.rows;
    for (int y = 0; y < band.row_count; ++y) {
      for (std::size_t i = 0; i < row_samples; ++i, sample += sizeof(float)) {
        end = print_float(end, read_as<float>(sample));
        *end++ = ',';
      }
      end[-1] = '\n';
    }
    encoded.bytes.resize(end - text);
  }
};

}  // namespace

std::unique_ptr<FileSink> make_csv_sink(const ImageSpec& spec) {
  return std::make_unique<CsvSink>(spec);
}

}  // namespace texkiln
