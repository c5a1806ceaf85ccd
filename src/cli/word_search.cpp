#include "cli/word_search.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/suggest.h"

namespace texkiln {
namespace {

using SearchWords = std::vector<std::string>;

/// In lower case. Bytes outside ASCII count as letters.
SearchWords search_words(std::string_view text) {
  SearchWords words(1);
  for (const char c : lower_case(text)) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || static_cast<unsigned char>(c) > 127) {
      words.back() += c;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  for (std::string& word : words) {
    if (word.starts_with("colour")) word.erase(4, 1);
  }
  return words;
}

std::string_view stem_of(std::string_view word) {
  constexpr std::size_t kShortestStem = 3;
  for (const std::string_view ending : {"ing", "es", "ed", "s", "e"}) {
    if (word.ends_with(ending) && word.size() >= ending.size() + kShortestStem)
      return word.substr(0, word.size() - ending.size());
  }
  return word;
}

bool holds_all(const SearchWords& wanted, const std::string& text) {
  const SearchWords words = search_words(text);
  return std::ranges::all_of(wanted, [&](const std::string& one) {
    return std::ranges::count(words, stem_of(one), stem_of) > 0;
  });
}

}  // namespace

Fit fit_of(std::string_view query, const Described& thing) {
  const SearchWords wanted = search_words(query);
  if (wanted.empty()) return Fit::none;
  const auto run_together = [](const SearchWords& words) {
    return fmt::to_string(fmt::join(words, ""));
  };
  for (const std::string_view name : thing.names) {
    if (run_together(search_words(name)) == run_together(wanted)) return Fit::is_a_name;
  }
  std::string text = fmt::to_string(fmt::join(thing.names, " "));
  if (holds_all(wanted, text)) return Fit::in_names;
  if (holds_all(wanted, text += " " + thing.summary)) return Fit::in_summary;
  return holds_all(wanted, text + " " + thing.details) ? Fit::in_details : Fit::none;
}

}  // namespace texkiln
