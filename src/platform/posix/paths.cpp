#include "platform/paths.h"

#include <glob.h>

#include <algorithm>

#include "platform/files.h"
#include "platform/native_files.h"

namespace texkiln {
namespace {

namespace fs = std::filesystem;

/// The file that `path` leads to, which need not exist. It stops at the links of /proc, such as the
/// one behind /dev/stdout, which stand for open files and not for names.
fs::path follow_links(const fs::path& path, std::error_code& error) {
  fs::path at = fs::absolute(path, error);
  for (int links = 0; !error; ++links) {
    at = fs::weakly_canonical(at.parent_path(), error) / at.filename();
    std::error_code missing;
    if (error || at.native().starts_with("/proc/") || !fs::is_symlink(at, missing)) break;
    if (links == 40) {
      error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
    } else {
      at = at.parent_path() / fs::read_symlink(at, error);
    }
  }
  return at;
}

}  // namespace

fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(path, ignored);
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path whole = fs::absolute(path, error);
  // Twice, since "new/../link" is followed only once "new/.." has gone.
  const fs::path real = fs::weakly_canonical(fs::weakly_canonical(whole, error), error);
  return error ? whole.lexically_normal() : real;
}

fs::path destination_of(const fs::path& path) {
  std::error_code error;
  const fs::path target = follow_links(path, error);
  return (error ? path : target).lexically_normal();
}

std::error_code native::find_target(const fs::path& path, Target& target) {
  std::error_code error;
  target.path = follow_links(path, error);
  target.is_stream =
      target.path.native().starts_with("/proc/") || kind_of(target.path) == FileKind::other;
  return error;
}

std::vector<std::string> expand_wildcards(const std::string& word) { return {word}; }

bool finds_only_others_as_pattern(const std::string& path) {
  if (path.find_first_of("[*?") == std::string::npos) return false;
  glob_t found{};
  const bool only_others = glob(path.c_str(), GLOB_NOSORT, nullptr, &found) == 0 &&
                           std::count(found.gl_pathv, found.gl_pathv + found.gl_pathc, path) == 0;
  globfree(&found);
  return only_others;
}

}  // namespace texkiln
