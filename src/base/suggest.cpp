#include "base/suggest.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace texkiln {
namespace {

constexpr std::size_t kLongestCompared = 64;

/// Edits between two words, where swapping neighbours counts as one (optimal string alignment).
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string did_you_mean(std::string_view typed, std::span<const std::string> known) {
  const std::string word = lower_case(typed.substr(0, kLongestCompared));
  const std::size_t allowed = (word.size() + 1) / 3;
  const std::string* best = nullptr;
  std::size_t best_distance = allowed + 1;
  for (const std::string& name : known) {
    if (name.size() > kLongestCompared) continue;
    const std::string other = lower_case(name);
    std::size_t distance = edit_distance(word, other);
    const bool abbreviates = std::min(word.size(), other.size()) >= 3 &&
                             (word.starts_with(other) || other.starts_with(word));
    if (abbreviates) distance = std::min(distance, allowed);
    if (distance < best_distance) {
      best_distance = distance;
      best = &name;
    }
  }
  return best != nullptr ? "did you mean `" + *best + "`?" : "";
}

std::string one_of(std::span<const std::string> names) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 == names.size() ? " or " : ", ";
    text += names[i];
  }
  return text;
}

std::string suggest_or_list(std::string_view typed, std::span<const std::string> known) {
  const std::string suggestion = did_you_mean(typed, known);
  return !suggestion.empty() || known.empty() ? suggestion : "choose from " + one_of(known);
}

}  // namespace texkiln
