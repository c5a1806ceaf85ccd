// Floats to the samples that a file stores: interleaved, in the machine's byte order.
//
//   number, data   floor((v − low) / (high − low) · max + ½), in double
//   colour         floor(sRGB(v) · max + ½), with alpha linear
//   normal         floor((½ + ½·v) · max + ½)
//   floats         as computed; halves are rounded to the nearest even
#pragma once

#include <cstddef>
#include <cstdint>

#include "formats/writer.h"
#include "kernels/quantize.h"

namespace texkiln {

class Packer {
 public:
  /// The spec's size is not used.
  explicit Packer(const ImageSpec& spec);

  [[nodiscard]] SampleType sample_type() const { return packing_.type; }
  /// More than the spec's where the format has no form with that many.
  [[nodiscard]] int channels() const { return packing_.channels; }
  [[nodiscard]] std::size_t sample_bytes() const { return size_of(packing_.type); }
  [[nodiscard]] std::size_t pixel_bytes() const { return sample_bytes() * channels(); }

  /// As BandSink::pack.
  std::int64_t pack(const FloatBlock& block, std::uint8_t* rows, std::ptrdiff_t row_bytes) const;

 private:
  Simd simd_;
  Packing packing_;
};

}  // namespace texkiln
