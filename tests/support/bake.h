// Bakes preset text in memory.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "texkiln/options.h"

namespace texkiln::test {

/// Canvas settings as their flags take them: {{"size", "64"}, {"wrap", "xy"}}.
using Settings = std::map<std::string, std::string>;
using Point = std::array<double, 4>;

/// The first output.
Image bake(std::string_view text, const Settings& canvas = {{"size", "32"}},
           const RunOptions& run = {});

/// As `texkiln sample` does: each point's channels, one point after another.
std::vector<float> sample(std::string_view text, const std::vector<Point>& points,
                          const Settings& canvas = {});

/// Whether the sizes and every bit of every float agree.
bool same_bits(const Image& a, const Image& b);

Image crop(const Image& image, const Rect& rect);

/// The largest difference from a formula of the pixel's centre, on a canvas one unit wide.
double error_of(const Image& image, const std::function<double(double x, double y)>& formula,
                int channel = 0);

/// The largest difference between two samples in the same place; infinite if the sizes differ.
double difference(const Image& a, const Image& b);

}  // namespace texkiln::test
