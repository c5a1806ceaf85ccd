#include "table.h"

#include <fstream>
#include <sstream>
#include <stdexcept>

namespace texkiln {

Table::Table(std::string path) : path_(std::move(path)) {
  std::ifstream in(path_);
  if (!in) throw std::runtime_error("cannot read " + path_);
  for (std::string line; std::getline(in, line);) {
    if (line.empty() || line[0] == '#') continue;
    Row row;
    Hashes hashes;
    std::istringstream words(line);
    words >> hashes.pixels >> hashes.bytes >> row.canvas >> std::ws;
    if (!std::getline(words, row.text)) throw std::runtime_error("not a whole row: " + line);
    // A second row would hide the first, and so change its hash unseen.
    if (!rows_.emplace(row, hashes).second) throw std::runtime_error("a repeated row: " + line);
  }
}

void Table::append(const Row& row, const Hashes& hashes) {
  if (!rows_.emplace(row, hashes).second) return;
  std::ofstream out(path_, std::ios::app);
  out << hashes.pixels << ' ' << hashes.bytes << ' ' << row.canvas << ' ' << row.text << std::endl;
  if (!out) throw std::runtime_error("cannot write " + path_);
}

}  // namespace texkiln
