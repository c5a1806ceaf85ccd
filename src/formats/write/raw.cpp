// Headerless little-endian samples.
#include "formats/write/file_sink.h"

namespace texkiln {
namespace {

class BottomUpSink final : public FileSink {
 public:
  using FileSink::FileSink;

  void write(const EncodedBand& encoded) override {
    for (int i = 0; i < encoded.row_count; ++i) {
      const std::int64_t row = encoded.first_row + i;
      const std::int64_t y = row % spec().height;
      file().write_at((row - y + (spec().height - 1 - y)) * row_bytes(),
                      std::span(encoded.bytes).subspan(i * row_bytes(), row_bytes()));
    }
  }

 private:
  void start() override { file().allow_seeking(); }
};

}  // namespace

std::unique_ptr<FileSink> make_raw_sink(const ImageSpec& spec) {
  if (spec.bottom_up) return std::make_unique<BottomUpSink>(spec);
  return std::make_unique<FileSink>(spec);
}

}  // namespace texkiln
