// Mip levels against their formulas.
#include "raster/mipmap.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/hash.h"
#include "support/catch.h"

namespace texkiln::test {
namespace {

constexpr std::array<bool, 3> kClamped{};
using Samples = std::vector<float>;

double mean(const Image& image) {
  return std::accumulate(image.samples.begin(), image.samples.end(), 0.0) /
         static_cast<double>(image.samples.size());
}

}  // namespace

TEST_CASE("a mip chain ends at one pixel") {
  CHECK(mip_count(1, 1, 1) == 1);
  CHECK(mip_count(255, 3, 1) == 8);
  CHECK(mip_count(3, 256, 1) == 9);
  CHECK(mip_count(2, 2, 9) == 4);
}

TEST_CASE("the mip filter is [1 3 3 1]/8, and reaches round only the axes that wrap") {
  for (int axis = 0; axis < 3; ++axis) {
    const Image line{PixelType::number,  axis == 0 ? 6 : 1, axis == 1 ? 6 : 1, axis == 2 ? 6 : 1, 1,
                     {8, 0, 80, 0, 0, 0}};
    std::array<bool, 3> wrap{true, true, true};
    CHECK(next_mip(line, wrap, 1).samples == Samples{13, 30, 1});
    wrap[axis] = false;
    CHECK(next_mip(line, wrap, 1).samples == Samples{14, 30, 0});
  }
}

TEST_CASE("every mip keeps the mean and the range, at any size and thread count") {
  const auto size = GENERATE(std::array{7, 5, 1}, std::array{1, 9, 1}, std::array{6, 3, 11},
                             std::array{601, 300, 1});
  const bool wrap = GENERATE(false, true);
  Image image{PixelType::data, size[0], size[1], size[2], 2};
  for (std::size_t i = 0; i < image.index(0, 0, image.depth); ++i) {
    image.samples.push_back(static_cast<float>(mix_bits(i) % 2));
  }
  for (int level = mip_count(size[0], size[1], size[2]); level > 1; --level) {
    const Image next = next_mip(image, {wrap, wrap, wrap}, 1);
    CHECK(next.width == std::max(1, image.width / 2));
    CHECK(mean(next) == Approx(mean(image)).margin(1e-6));
    CHECK(std::ranges::all_of(next.samples, [](float value) { return value >= 0 && value <= 1; }));
    CHECK((next.samples == next_mip(image, {wrap, wrap, wrap}, 7).samples));
    image = next;
  }
  CHECK(image.samples.size() == 2);
}

TEST_CASE("mips weight colour by alpha and renormalise normals") {
  const auto merged = [](PixelType type, const Samples& pair) {
    return next_mip({type, 2, 1, 1, static_cast<int>(pair.size() / 2), pair}, kClamped, 1).samples;
  };
  CHECK(merged(PixelType::color, {1, 0, 0, 0.75, 0, 1, 0, 0.25}) == Samples{0.75, 0.25, 0, 0.5});
  CHECK(merged(PixelType::color, {1, 0, 0, 0, 0, 1, 0, 0}) == Samples{0.5, 0.5, 0, 0});
  CHECK(merged(PixelType::data, {1, 0, 0, 1, 0, 1, 0, 0}) == Samples{0.5, 0.5, 0, 0.5});
  const float root = std::sqrt(0.5F);
  CHECK(merged(PixelType::normal, {1, 0, 0, 0, 0, 1}) == Samples{root, 0, root});
  CHECK(merged(PixelType::normal, {1, 0, 0, -1, 0, 0}) == Samples{0, 0, 1});
}

}  // namespace texkiln::test
