// A sink that keeps a picture's encoded bands, to write them later inside another file. Its format
// must be one that only appends, as PNG does.
#pragma once

#include <vector>

#include "formats/write/file_sink.h"

namespace texkiln {

class HeldPicture : public BandSink {
 public:
  explicit HeldPicture(const ImageSpec& spec) : sink_(spec.format->writing.make_sink(spec)) {}

  [[nodiscard]] BandLayout layout() const override { return sink_->layout(); }
  std::int64_t pack(const FloatBlock& block, std::uint8_t* rows,
                    std::ptrdiff_t row_bytes) const override {
    return sink_->pack(block, rows, row_bytes);
  }
  void encode(const Band& band, EncodedBand& encoded) const override {
    sink_->encode(band, encoded);
  }
  void write(const EncodedBand& encoded) override { bands_.push_back(encoded); }
  void finish() override {}

  void append_to(OutputFile& file) {
    sink_->open(file);
    for (const EncodedBand& band : bands_) sink_->write(band);
    sink_->finish();
  }

 private:
  std::unique_ptr<FileSink> sink_;
  std::vector<EncodedBand> bands_;
};

}  // namespace texkiln
