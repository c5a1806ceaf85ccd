#include "export/depfile.h"

#include <set>

#include "base/make_error.h"
#include "platform/files.h"

namespace texkiln {
namespace {

enum class Side { target, prerequisite };

/// Make's escapes for these mean nothing to Ninja, and without one Make would take the path for a
/// recipe, an assignment or two paths.
void refuse_unspellable(const std::string& path) {
  const auto refuse = [&](std::string_view what) {
    throw bad_input("--depfile cannot name {}, since Make and Ninja share no way to spell {}", path,
                    what);
  };
  if (path.find_first_of("\t\n\v\f\r") != std::string::npos) refuse("a tab or a line end");
  for (const std::string_view text : {";", "|", "=", "\\#", "\\:", "\\$", "\\%"}) {
    if (path.find(text) != std::string::npos) refuse(fmt::format("`{}`", text));
  }
  if (path.ends_with('\\') || path.ends_with(':')) refuse("its last character");
}

std::string escaped(const std::string& path, Side side) {
  refuse_unspellable(path);
  // Make takes a path for a pattern, and for a plain name only if that finds nothing. Ninja does
  // not know the escape, so it is used only where Make would go astray.
  const bool hides_pattern = finds_only_others_as_pattern(path);
  std::string text;
  std::size_t backslashes = 0;  // Just before this character. They count only before a space.
  for (const char c : path) {
    if (c == ' ') text.append(backslashes + 1, '\\');
    if (c == '#' || c == ':' || (c == '%' && side == Side::target)) text += '\\';
    if (hides_pattern && (c == '[' || c == '*' || c == '?')) text += '\\';
    if (c == '$') text += '$';
    text += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text;
}

}  // namespace

std::string depfile_text(const std::vector<std::filesystem::path>& targets,
                         const std::vector<std::filesystem::path>& inputs) {
  std::string rule;
  for (const std::filesystem::path& target : targets) {
    if (!rule.empty()) rule += ' ';
    rule += escaped(target, Side::target);
  }
  if (rule.empty()) return rule;  // A shard past the last tile makes nothing.
  rule += ':';
  std::string empty_rules;
  std::set<std::string> seen;
  for (const std::filesystem::path& input : inputs) {
    if (!seen.insert(input).second) continue;
    rule.append(" \\\n  ").append(escaped(input, Side::prerequisite));
    empty_rules += escaped(input, Side::target) + ":\n";
  }
  return rule + '\n' + empty_rules;
}

std::optional<std::string> depfile_note(const std::vector<std::filesystem::path>& inputs) {
  for (const std::filesystem::path& input : inputs) {
    const std::string path = input.string();
    std::size_t at = path.find_first_of("*?^<>`'\"&");
    if (at == std::string::npos && finds_only_others_as_pattern(path)) at = path.find('[');
    if (at == std::string::npos) continue;
    return fmt::format(
        "note: Make can follow {} through the depfile, but Ninja cannot, because of its {}; for "
        "Ninja, rename it",
        path, path[at]);
  }
  return std::nullopt;
}

}  // namespace texkiln
