#include "export/path_pattern.h"

#include <algorithm>

#include "base/make_error.h"
#include "base/suggest.h"

namespace texkiln {

PathPattern::PathPattern(std::string_view text) : texts_(1) {
  const std::vector<std::string> known = {"{preset}", "{name}", "{seed}", "{x}",
                                          "{y}",      "{z}",    "{mip}",  "{face}"};
  while (!text.empty()) {
    if (text.starts_with("{{") || text.starts_with("}}")) {
      text.remove_prefix(1);
    } else if (text.starts_with('{')) {
      const std::string_view field = text.substr(0, std::min(text.find('}'), text.size()) + 1);
      const auto found = std::find(known.begin(), known.end(), field);
      if (found == known.end()) {
        throw bad_input("the output path has an unknown field `{}`; {} (type {{{{ for a brace)",
                        field, suggest_or_list(field, known));
      }
      fields_.push_back(static_cast<Field>(found - known.begin()));
      texts_.emplace_back();
      text.remove_prefix(field.size());
      continue;
    }
    texts_.back() += text.front();
    text.remove_prefix(1);
  }
}

bool PathPattern::has(Field field) const {
  return std::find(fields_.begin(), fields_.end(), field) != fields_.end();
}

std::string PathPattern::fill(const Values& values) const {
  std::string path = texts_[0];
  for (std::size_t i = 0; i < fields_.size(); ++i) path += values[fields_[i]] + texts_[i + 1];
  return path;
}

}  // namespace texkiln
