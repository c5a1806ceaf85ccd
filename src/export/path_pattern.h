// Paths with fields such as {name} in them.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace texkiln {

class PathPattern {
 public:
  enum Field { preset, name, seed, x, y, z, mip, face, kFieldCount };
  using Values = std::array<std::string, kFieldCount>;

  /// "{{" and "}}" stand for braces. An unknown field is an error.
  explicit PathPattern(std::string_view text);

  [[nodiscard]] bool has(Field field) const;
  [[nodiscard]] bool has_fields() const { return !fields_.empty(); }

  /// Values go in as they are; braces in them mean nothing.
  [[nodiscard]] std::string fill(const Values& values) const;

 private:
  std::vector<std::string> texts_;  ///< Before each field, and after the last.
  std::vector<Field> fields_;
};

}  // namespace texkiln
