// Patterns are matched here, as a POSIX shell would but for case. FindFirstFile also looks at each
// file's short name, so its "*.tif" would find "a.tiff".
#include <algorithm>

#include "platform/files.h"
#include "platform/paths.h"
#include "platform/windows/win32.h"

namespace texkiln {
namespace {

/// How much of the start of `pattern`, which is not a star, matches `c`: 0 if none of it does.
std::size_t match_one(std::wstring_view pattern, wchar_t c, bool has_sets) {
  const bool is_set = has_sets && pattern[0] == L'[';
  const bool negated = is_set && pattern.size() > 1 && (pattern[1] == L'!' || pattern[1] == L'^');
  const std::size_t first = negated ? 2 : 1;
  const std::size_t end = is_set ? pattern.find(L']', first + 1) : std::wstring_view::npos;
  if (end == std::wstring_view::npos) return pattern[0] == L'?' || pattern[0] == c ? 1 : 0;
  bool found = false;
  for (std::size_t i = first; i < end; ++i) {
    const wchar_t low = pattern[i];
    if (i + 2 < end && pattern[i + 1] == L'-') i += 2;
    found = found || (low <= c && c <= pattern[i]);
  }
  return found != negated ? end + 1 : 0;
}

bool matches(std::wstring_view pattern, std::wstring_view name, bool has_sets) {
  if (name.starts_with(L'.') && !pattern.starts_with(L'.')) return false;
  // After a mismatch, the last star takes one more character.
  std::wstring_view after_star;
  std::wstring_view name_at_star;
  while (!name.empty() || !pattern.empty()) {
    if (pattern.starts_with(L'*')) {
      pattern.remove_prefix(1);
      after_star = pattern;
      name_at_star = name;
      continue;
    }
    const std::size_t used =
        pattern.empty() || name.empty() ? 0 : match_one(pattern, name[0], has_sets);
    if (used == 0 && name_at_star.empty()) return false;
    if (used == 0) name_at_star.remove_prefix(1);
    pattern = used == 0 ? after_star : pattern.substr(used);
    name = used == 0 ? name_at_star : name.substr(1);
  }
  return true;
}

/// Adds the paths that start with `folder`, which is empty or ends as a folder does, and go on as
/// `pattern` says.
void find_matches(const std::wstring& folder, const std::wstring& pattern, bool has_sets,
                  std::vector<std::string>& found) {
  const std::size_t wildcard = pattern.find_first_of(has_sets ? L"*?[" : L"*?");
  if (wildcard == std::wstring::npos) {
    if (file_status(folder + pattern).exists()) found.push_back(win32::to_utf8(folder + pattern));
    return;
  }
  const std::size_t start = pattern.find_last_of(L"/\\:", wildcard) + 1;  // npos + 1 is 0
  const std::size_t end = std::min(pattern.find_first_of(L"/\\", wildcard), pattern.size());
  const std::wstring within = folder + pattern.substr(0, start);
  const std::wstring wanted = win32::in_capitals(pattern.substr(start, end - start));
  for (const std::filesystem::path& name : names_in(within + L".")) {
    if (matches(wanted, win32::in_capitals(name.native()), has_sets))
      find_matches(within + name.native(), pattern.substr(end), has_sets, found);
  }
}

std::vector<std::string> paths_matching(const std::string& text, bool has_sets) {
  const std::wstring pattern = std::filesystem::path(text).native();
  const std::size_t prefix =
      pattern.starts_with(win32::kLongPrefix) ? win32::kLongPrefix.size() : 0;
  std::vector<std::string> found;
  find_matches(pattern.substr(0, prefix), pattern.substr(prefix), has_sets, found);
  std::ranges::sort(found);
  return found;
}

}  // namespace

std::vector<std::string> expand_wildcards(const std::string& word) {
  std::vector<std::string> found = paths_matching(word, false);
  if (found.empty()) found.push_back(word);
  return found;
}

bool finds_only_others_as_pattern(const std::string& path) {
  const std::vector<std::string> found = paths_matching(path, true);
  return !found.empty() && std::ranges::count(found, path) == 0;
}

}  // namespace texkiln
