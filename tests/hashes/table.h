// The table of hashes as a file. A row is "PIXELS BYTES CANVAS TEXT": the two hashes of
// image_hashes.h over every output, and what was baked, as hasher.h describes it.
#pragma once

#include <map>
#include <string>

namespace texkiln {

struct Row {
  std::string text;
  std::string canvas;

  friend auto operator<=>(const Row&, const Row&) = default;
};

struct Hashes {
  std::string pixels;
  std::string bytes;

  friend bool operator==(const Hashes&, const Hashes&) = default;
};

class Table {
 public:
  explicit Table(std::string path);

  [[nodiscard]] const std::map<Row, Hashes>& rows() const { return rows_; }

  /// Adds a line to the end of the file, unless the row is there already.
  void append(const Row& row, const Hashes& hashes);

 private:
  std::string path_;
  std::map<Row, Hashes> rows_;
};

}  // namespace texkiln
