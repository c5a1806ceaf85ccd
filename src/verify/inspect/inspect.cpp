#include "verify/inspect/inspect.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/wording.h"
#include "platform/memory.h"

namespace texkiln {
namespace {

/// Counts the samples of a row that are not ordinary numbers, and turns them all into NaN.
void take_out_holes(std::span<double> row, PixelPlace place, FileFacts& facts) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    const bool no_data = facts.info.is_no_data(row[i]);
    if (std::isfinite(row[i]) && !no_data) continue;
    Occurrences& kind = no_data ? facts.no_data : std::isnan(row[i]) ? facts.nan : facts.infinity;
    place.x = static_cast<int>(i / facts.info.channels);
    if (kind.samples++ == 0) kind.first = place;
    row[i] = std::numeric_limits<double>::quiet_NaN();
  }
}

/// Reads every row. Fills in the channels and occurrences, and returns the steps along each axis.
std::vector<AxisScan> scan(RowSource& source, FileFacts& facts, LikenessScan& likeness) {
  const ImageInfo& info = facts.info;
  std::vector<LevelCounter> counters(info.channels, LevelCounter(info));
  std::vector<AxisScan> axes = {{info.width, info.channels}, {info.height, info.channels}};
  if (info.depth > 1) {
    // The slice being read, the one before it, and two at each end.
    require_memory(6.0 * sizeof(double) * static_cast<double>(info.row_samples()) * info.height,
                   fmt::format("inspecting `{}`", facts.path.string()));
    axes.emplace_back(info.depth, info.channels);
  }
  for (const Surface& surface : surfaces_of(info)) {
    std::vector<double> row(static_cast<std::size_t>(surface.width) * info.channels);
    std::vector<double> slice;
    for (int y = 0; y < surface.height; ++y) {
      source.read_row(row);
      take_out_holes(row, {0, y, surface.z, surface.mip}, facts);
      if (surface.mip > 0) continue;
      for (std::size_t c = 0; c < counters.size(); ++c) {
        for (std::size_t i = c; i < row.size(); i += counters.size()) {
          if (!std::isnan(row[i])) counters[c].add(row[i]);
        }
      }
      likeness.add_row(row);
      axes[0].add_across(row);
      axes[1].add_line(row);
      if (info.depth > 1) slice.insert(slice.end(), row.begin(), row.end());
    }
    if (!slice.empty()) axes[2].add_line(slice);
  }
  for (const LevelCounter& counter : counters) facts.channels.push_back(counter.facts());
  return axes;
}

std::optional<Finding> find_hidden_depth(const FileFacts& facts) {
  const auto channel = std::ranges::find_if(facts.channels, [](const ChannelFacts& one) {
    return one.hidden_depth != HiddenDepth::none;
  });
  if (channel == facts.channels.end()) return std::nullopt;
  const std::string where = fmt::format(
      "in a {} file: every value{}", facts.info.sample_text(),
      facts.info.channels == 1 ? ""
                               : fmt::format(" of channel {}", channel - facts.channels.begin()));
  const std::string_view remedy = "so slopes will show terraces; export it again at full depth";
  if (channel->hidden_depth == HiddenDepth::half) {
    return Finding{"half_float_data", fmt::format("half-float data {} has 11 significant bits at "
                                                  "most, {}",
                                                  where, remedy)};
  }
  std::string_view step = "1/255";
  if (channel->hidden_depth == HiddenDepth::eight_bit_times_257) step = "257";
  if (channel->hidden_depth == HiddenDepth::eight_bit_times_256) step = "256";
  return Finding{"eight_bit_data",
                 fmt::format("8-bit data {} is a multiple of {}, {}", where, step, remedy)};
}

std::vector<Finding> find_faults(const FileFacts& facts) {
  std::vector<Finding> findings;
  const auto report = [&](const char* kind, std::string_view name, const Occurrences& found) {
    if (found.samples == 0) return;
    findings.push_back({kind, fmt::format("{} in {}, first at pixel {}", name,
                                          counted(found.samples, "sample"), found.first.text())});
  };
  report("nan", "NaN", facts.nan);
  report("infinity", "infinity", facts.infinity);

  const ChannelFacts& first = facts.channels[0];
  const auto constant = [](const ChannelFacts& channel) { return channel.levels == 1; };
  if (first.samples > 1 && std::ranges::all_of(facts.channels, constant)) {
    findings.push_back({"flat", "the image is flat: every pixel has the same value"});
  }
  if (const auto finding = find_hidden_depth(facts)) findings.push_back(*finding);
  if (facts.info.channels == 1 && first.cut_off) {
    findings.push_back(
        {"clipped", fmt::format("{} of the pixels are clipped at {}; if these are "
                                "heights, export them with a wider range",
                                percent(first.at_ceiling, first.samples), first.max)});
  }
  if (facts.info.channels <= 2 && !facts.info.color_chunk.empty()) {
    findings.push_back({"gamma_on_grey",
                        fmt::format("its {} chunk makes some readers bend the values; if these are "
                                    "heights or a mask, save them without it",
                                    facts.info.color_chunk)});
  }
  return findings;
}

}  // namespace

bool Inspection::clean() const {
  return std::ranges::all_of(files, [](const FileFacts& file) { return file.findings.empty(); }) &&
         std::ranges::all_of(tile_sets, [](const TileSet& set) { return set.cracks.empty(); });
}

Inspection inspect_files(std::span<const std::filesystem::path> paths, const RawShape& shape) {
  Inspection inspection;
  std::vector<TileEdges> tiles;
  for (const std::filesystem::path& path : paths) {
    const auto source = open_image(path, {shape, true});
    FileFacts facts{path, source->info()};
    LikenessScan likeness(facts.info);
    const std::vector<AxisScan> axes = scan(*source, facts, likeness);
    facts.likeness = likeness.judge(facts, shape);

    double magnitude = 0;
    for (const ChannelFacts& channel : facts.channels) {
      magnitude = std::max({magnitude, -channel.min, channel.max});
    }
    const double rounding = rounding_step(facts.info, magnitude);
    for (const AxisScan& axis : axes) facts.axes.push_back(axis.judge(rounding));
    facts.findings = find_faults(facts);

    if (facts.info.depth == 1 && is_named_as_tile(path)) {
      tiles.push_back({path,
                       facts.info,
                       rounding,
                       {axes[0].ends(), axes[1].ends()},
                       {facts.axes[0], facts.axes[1]}});
    }
    inspection.files.push_back(std::move(facts));
  }
  inspection.tile_sets = check_tile_sets(tiles);
  return inspection;
}

}  // namespace texkiln
