// Hands the smaller levels of one output's mip chain to the sinks of their files.
#pragma once

#include <deque>

#include "export/mips/band_assembler.h"
#include "export/mips/cutout.h"

namespace texkiln {

class SmallerLevels final : public MipReceiver {
 public:
  /// `curves` has one for each level, or none.
  SmallerLevels(const MipShape& shape, Simd simd, std::vector<OpacityCurve> curves)
      : shape_(shape), simd_(simd), curves_(std::move(curves)), levels_(shape.levels()) {}

  /// Adds the next file of a level, which holds all of its slices or one. `summary` is kept up to
  /// date, as a pass would report it.
  void add_file(int level, const ImageSpec& spec, std::span<BandSink* const> sinks,
                OutputSummary& summary);

  void take(int level, std::int64_t line, std::span<const float> samples) override;
  void write_due() override;

 private:
  struct File {
    std::int64_t rows = 0;
    OutputSummary* summary = nullptr;
    std::deque<BandAssembler> sinks;  ///< The first is its writer.
  };

  const MipShape& shape_;
  Simd simd_;
  std::vector<OpacityCurve> curves_;
  std::vector<std::deque<File>> levels_;
  std::mutex mutex_;
  std::vector<File*> changed_;  ///< Since the last `write_due`.
};

}  // namespace texkiln
