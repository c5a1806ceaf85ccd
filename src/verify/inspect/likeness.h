// What a file seems to be, and the call of `image` that reads it rightly.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/picture_looks.h"
#include "formats/read/row_source.h"

namespace texkiln {

struct FileFacts;
struct RawShape;

struct Likeness {
  std::string kind;   ///< color, grey, normal, elevation or data.
  std::string green;  ///< Of a normal map: up or down, or empty if its pixels do not tell.
  std::optional<std::array<double, 2>> cell_metres;
  std::string description;
  std::string call;  ///< Empty for a volume, which `image` does not take.
};

class LikenessScan {
 public:
  explicit LikenessScan(const ImageInfo& info) : info_(info) {}

  /// Takes the rows of the largest mip level, with NaN for holes.
  void add_row(std::span<const double> row);

  /// `facts` must have its channels and holes counted.
  [[nodiscard]] Likeness judge(const FileFacts& facts, const RawShape& shape) const;

 private:
  [[nodiscard]] bool is_grey() const;
  [[nodiscard]] bool is_normal(const FileFacts& facts) const;
  [[nodiscard]] std::string green() const;

  const ImageInfo& info_;
  GreyTest grey_;
  NormalTest normal_;
  double outside_unit_disc_ = 0;  ///< Pixels whose red and green cannot be those of a unit vector.
  std::vector<double> previous_;
  // Sums of products of two changes: of red down the picture, and of green across it.
  double red_by_green_ = 0;
  double red_by_red_ = 0;
  double green_by_green_ = 0;
};

}  // namespace texkiln
