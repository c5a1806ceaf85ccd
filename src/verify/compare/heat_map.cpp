#include "verify/compare/heat_map.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/exact_math.h"

namespace texkiln {

HeatMap::HeatMap(const std::filesystem::path& path, const ImageInfo& compared)
    : compared_(compared), file_(path, Delivery::on_commit) {
  ImageSpec spec{.format = &format_from_name("png"), .type = PixelType::data, .channels = 3};
  spec.width = compared.width;
  for (const Surface& surface : surfaces_of(compared)) spec.height += surface.height;
  sink_ = make_writer(spec, file_);
  layout_ = sink_->layout();
  row_bytes_ = layout_.pixel_bytes * spec.width;
  rows_.resize((layout_.context_rows + layout_.band_rows) * row_bytes_ + kBandSlack);
  for (auto& channel : colors_) channel.resize(padded_width(spec.width));
}

std::array<float, 3> HeatMap::color(double sample, double difference) const {
  if (std::isnan(difference)) return {1, 0, 1};
  const double range = compared_.largest() - compared_.smallest();
  if (difference == 0) {
    // Floats have no known range, so all of them are squeezed into 0..1.
    const double bounded = std::clamp(sample, -1e9, 1e9);
    const double level = compared_.is_float() ? 0.5 + bounded / (1 + 2 * std::abs(bounded))
                                              : (sample - compared_.smallest()) / range;
    const auto grey = static_cast<float>(0.25 * level);
    return {grey, grey, grey};
  }
  // The largest difference is not known until the end, so the scale is fixed and logarithmic.
  const double finest = compared_.is_float() ? 0x1p-20 : 1 / std::max(range, 2.0);
  const auto heat = static_cast<float>(1 - exact::log(std::clamp(difference / range, finest, 1.0)) /
                                               exact::log(finest));
  return {1, heat, 0.6F * heat * heat * heat};
}

void HeatMap::add_row(std::span<const double> samples, std::span<const double> differences) {
  for (std::size_t x = 0; x < static_cast<std::size_t>(compared_.width); ++x) {
    std::array<float, 3> rgb{};
    if (x < differences.size()) rgb = color(samples[x * compared_.channels], differences[x]);
    for (std::size_t c = 0; c < 3; ++c) colors_[c][x] = rgb[c];
  }
  FloatBlock block{.width = compared_.width, .height = 1};
  for (std::size_t c = 0; c < 3; ++c) block.channels[c] = {colors_[c].data(), 0};
  sink_->pack(block, &rows_[(layout_.context_rows + band_.row_count) * row_bytes_],
              static_cast<std::ptrdiff_t>(row_bytes_));
  if (++band_.row_count == layout_.band_rows) write_band();
}

void HeatMap::write_band() {
  const std::size_t context_bytes = layout_.context_rows * row_bytes_;
  sink_->encode({&rows_[context_bytes], band_.first_row, band_.row_count}, band_);
  sink_->write(band_);
  std::memmove(rows_.data(), &rows_[band_.row_count * row_bytes_], context_bytes);
  band_.first_row += band_.row_count;
  band_.row_count = 0;
}

void HeatMap::commit() {
  if (band_.row_count > 0) write_band();
  sink_->finish();
  file_.commit();
}

}  // namespace texkiln
